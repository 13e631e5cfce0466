"""Speed measurements: one module an area in areas/, and one page from them all."""
