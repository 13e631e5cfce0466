/* The labels, the groups and the confounds: finding them, and reading them a value a row. */
#ifndef JP_VARIABLES_H
#define JP_VARIABLES_H

#include "dataset/categories.h"
#include "dataset/input.h"

typedef struct {
    const char *option; /* "labels", "groups" or "confounds" */
    jp_input *input;    /* null if it was not asked for */
    jp_choice choice;   /* its entries; none until the default has been found */
    const char *title;  /* for messages */
    jp_heading heading; /* of a confound */
    bool is_guessed;    /* from its values */
    jp_column column;
    size_t length;
} jp_variable;

/* Finds what the user named: in the main source, in one that is already open, or as a source. */
jp_variable jp_locate(jp_job *job, const char *option, const char *name);

/* Finds the entry of a variable that has none, and refuses if there are several. `features` is the
 * name of their array, or null. */
void jp_find_default(jp_job *job, jp_variable *variable, const char *features);

/* Fills in the column. A matrix, or several columns, must be one-hot. */
void jp_read_variable(jp_job *job, jp_variable *variable);

#endif
