/* An open source, and finding its columns or arrays by name. */
#ifndef JP_INPUT_H
#define JP_INPUT_H

#include "dataset/column.h"
#include "dataset/headings.h"

typedef enum {
    JP_ROLE_OPEN,      /* a feature, unless a rule finds otherwise */
    JP_ROLE_TAKEN,     /* as labels, groups, a confound or an id, or ignored */
    JP_ROLE_SHARED_ID, /* found to match the rows of two sources */
    JP_ROLE_KEPT       /* a feature, by the user's word */
} jp_role;

/* A column of a table, or an array. */
typedef struct {
    jampa_array *array;
    char *name; /* clean; empty if it has none */
    jp_heading heading;
    int label_rank;
    jp_role role;
    bool is_loaded;
} jp_entry;

struct jp_input {
    jampa_source *source;
    const char *key; /* the name that it was opened by */
    size_t count;
    jp_entry *entries;
    size_t rows;        /* of a table */
    size_t header_rows; /* 1 if the source's first row was found to be its header */
    jp_input *next;
};

/* Null if nothing has this name. The first to be opened is the job's main one. */
jp_input *jp_input_open(jp_job *job, const char *name, bool is_list);
void jp_input_open_main(jp_job *job);

static inline bool jp_is_table(const jp_input *input) {
    return input->source->kind != JAMPA_SOURCE_ARRAYS;
}

static inline bool jp_is_doubtful(const jp_input *input) {
    return input->source->kind == JAMPA_SOURCE_DOUBTFUL_TABLE;
}

/* Decides what the first row of a doubtful table is. Other sources are left as they are. */
void jp_settle_header(jp_job *job, jp_input *input, bool is_header);

/* Refuses an entry that cannot be read. */
const jampa_array *jp_input_load(jp_job *job, const jp_input *input, size_t index);

/* The entries with the highest claim so far, which is above 0. Start it as {0}. */
typedef struct {
    size_t claim, last;
    jp_names names;
    bool by_place; /* they are named so, since their own names are alike */
} jp_candidates;

void jp_nominate(jp_job *job, const jp_input *input, size_t index, size_t claim,
                 jp_candidates *found);

/* JP_NONE if there is none. A name that several have is refused. */
size_t jp_input_find(jp_job *job, jp_input *input, const char *name);

/* The column that "3", "column 3", "first" or "last" stands for, or JP_NONE. */
size_t jp_column_by_place(const char *name, size_t count);

/* The columns of a list such as "age,3,pixel_0:pixel_63", among a table's, or among `count` with no
 * names if `input` is null. `unknown` is the first item that is none of them. */
typedef struct {
    size_t count;
    size_t *places;
    bool *is_named; /* and not just inside a range */
    const char *unknown;
} jp_choice;

jp_choice jp_choose_columns(jp_job *job, jp_input *input, size_t count, const char *list);

static inline void jp_take_entries(const jp_input *input, jp_choice choice) {
    for (size_t i = 0; i < choice.count; i++) {
        input->entries[choice.places[i]].role = JP_ROLE_TAKEN;
    }
}

/* For messages. An entry with no name is "column 3", and a row is "line 7" or "row 6". */
const char *jp_entry_name(jp_job *job, const jp_input *input, size_t index);
const char *jp_entry_title(jp_job *job, const jp_input *input, size_t index); /* with its source */
const char *jp_entry_word(jp_job *job, const jp_input *input, size_t index);  /* to type */
const char *jp_feature_name(jp_job *job, size_t place); /* in the main table or array */
const char *jp_entry_names(jp_job *job, const jp_input *input);
const char *jp_row_name(jp_job *job, const jp_input *input, size_t row);
const char *jp_input_name(const jp_input *input);

/* A name without the groups that it lies in. */
const char *jp_base_name(const char *name);

static inline jp_column jp_entry_column(const jp_input *table, size_t index) {
    return jp_column_along(table->entries[index].array, 0);
}

static inline jp_heading jp_entry_heading(const jp_input *input, size_t index) {
    bool is_bare = input->source->kind == JAMPA_SOURCE_BARE_TABLE;
    return is_bare ? JP_HEADING_PLAIN : input->entries[index].heading;
}

#endif
