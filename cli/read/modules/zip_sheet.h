/* One sheet of an Excel workbook, written out as CSV with a line for each of its rows. */
#ifndef CLI_READ_ZIP_SHEET_H
#define CLI_READ_ZIP_SHEET_H

#include "zip_xml.h"

/* What a workbook's sheets share. */
typedef struct {
    data_file *file;
    size_t string_count, style_count;
    const char **strings;
    bool *is_date; /* of each style */
    bool counts_from_1904;
} workbook;

/* Returns how many cells are numbers. With no `csv` it only counts them. */
size_t read_sheet(const workbook *book, const char *member, text_buffer *csv);

#endif
