/* A user's labels, checked and sorted into the classes that the calls about data take. */
#ifndef JAMPA_LABELS_H
#define JAMPA_LABELS_H

#include <jampa/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct jampa_labels {
    size_t count;
    const char *const *spellings; /* numbers too are given as text */
    size_t rows;
    bool are_groups; /* which need only be present */

    /* The classes to keep, in order; "rest" gathers the others. With none, all are kept. */
    size_t chosen_count;
    const char *const *chosen;

    /* For messages. Each may be null. */
    const size_t *lines; /* where each spelling first occurs in a text file */
    const char *labels_option, *classes_option;
} jampa_labels;

typedef struct jampa_classes {
    size_t count;
    char **names;         /* as chosen, or else by value or alphabet; no class is empty */
    int32_t *of_spelling; /* −1 for one that is not kept */
} jampa_classes;

/* Text is compared once clean, and numbers by value, so 1 and 1.0 are one class. Refuses a missing
 * label, a slip of case, measurements, and a single class.
 *
 * `of_row` holds each row's spelling, and receives its class or −1. After success, call
 * jampa_classes_free(). */
JAMPA_API jampa_status jampa_sort_labels(const jampa_labels *labels, int32_t *of_row,
                                         jampa_classes *classes, jampa_call *call);
JAMPA_API void jampa_classes_free(jampa_classes *classes);

#ifdef __cplusplus
}
#endif
#endif
