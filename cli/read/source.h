/* Finding the features, labels and groups that a request names, in whichever files hold them. */
#ifndef CLI_READ_SOURCE_H
#define CLI_READ_SOURCE_H

#include "array.h"

/* Labels or groups. */
typedef struct {
    array values;    /* one column; no rows if it is not in the data file */
    bool unfinished; /* from a text file that ends with no line break */
    bool headless;   /* from a text file with no sure header */
} source_list;

typedef struct {
    array features;
    char **column_names;
    source_list labels, groups;
} source;

/* Reads what the data file holds. Labels and groups that are not in it must name files. */
bool source_read(const dataset_request *request, bool needs_labels, source *out, const report *to);

/* Reads labels or groups from "FILE" or "FILE:NAME". */
bool source_read_list(const char *place, source_list *out, const report *to);

void source_free(source *parts);

#endif
