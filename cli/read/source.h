/* Finding the features, labels and groups that a request names, in whichever files hold them. */
#ifndef CLI_READ_SOURCE_H
#define CLI_READ_SOURCE_H

#include "container.h"
#include "row_ids.h"

/* Labels or groups. */
typedef struct {
    array values;             /* one column */
    const char *place;        /* "FILE" or "FILE:NAME"; null if it is in the data file */
    row_ids ids, feature_ids; /* if both files are text */
    bool unfinished;          /* from a text file that ends with no line break */
    bool headless;            /* from a text file with no sure header */
} source_list;

typedef struct {
    array features;
    array_axes axes; /* as the file has them */
    char **column_names;
    bool numeric_header;                          /* some names are numbers */
    bool starts_with_points, goes_on_with_points; /* decimal points, in a text's first two lines */
    bool is_spaced; /* its columns are set apart by spaces, which pandas does not do */
    source_list labels, groups;
} source;

/* Labels and groups that are not in the data file must name files. */
bool source_read(const dataset_request *request, bool needs_labels, source *out, const report *to);

void source_free(source *parts);

#endif
