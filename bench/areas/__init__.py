"""Each module has `measure(bench: Bench) -> Section`, and is found by being here."""
