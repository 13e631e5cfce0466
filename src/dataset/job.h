/* The making of one data set: its memory, its sources, and what it will tell the user.
 *
 * A function that takes a job does not return if it fails; see platform/scope.h. Whatever the job
 * hands out lasts as long as the data set. */
#ifndef JP_JOB_H
#define JP_JOB_H

#include "platform/scope.h"

#include <jampa/dataset.h>

#define JP_NONE SIZE_MAX

/* Names for a message: the first few, and a count of the others. Start it as {0}. */
typedef struct {
    size_t count, shown;
    jp_line line;
} jp_names;

typedef struct jp_input jp_input;

typedef struct {
    jp_scope scope;
    jampa_loader loader;
    const char *name; /* of the main source */
    void *result;     /* whatever the public call fills in */
    jampa_dataset_options options;
    jp_input *main; /* the source of the features, which leads to the others */
    jp_line faults;
    const char *guess; /* null, or a sentence that ends each refusal */
    jp_line remarks;   /* how the source was read */
    jp_line left_out;
} jp_job;

/* Memory for a matrix, not zeroed. One larger than the machine's memory is refused. */
void *jp_take_matrix(jp_job *job, size_t rows, size_t columns, size_t size);

/* Notes a fault and carries on, so that one refusal can name them all. */
#define JP_FAULT(job, ...) jp_append(&(job)->faults, ". Also, ", __VA_ARGS__)
#define JP_REFUSE(job, ...) (JP_FAULT(job, __VA_ARGS__), jp_refuse_faults(job))
_Noreturn void jp_refuse_faults(jp_job *job);
void jp_refuse_any_faults(jp_job *job);

/* An option as this front spells it, alone or with a value. */
const char *jp_option(jp_job *job, const char *name);
const char *jp_setting(jp_job *job, const char *name, const char *value);

void jp_names_add(jp_names *names, const char *name);
const char *jp_names_text(jp_job *job, const jp_names *names);

/* As in "1 row" and "2 rows". */
const char *jp_count(jp_job *job, size_t count, const char *noun);

/* Adds to what was left out, unless there are none: columns by name, and other things by count. */
void jp_tell_left_out(jp_job *job, const jp_names *names, const char *reason);
void jp_tell_count_left_out(jp_job *job, size_t count, const char *noun, const char *reason);

/* The items of a list that is written as a line of CSV, ending with a null. */
char **jp_split_list(jp_job *job, const char *list);

#endif
