/* From sources to a data set, one step after another. */
#include "dataset/arrays.h"
#include "dataset/classes.h"
#include "dataset/confounds.h"
#include "dataset/features.h"
#include "dataset/lists.h"
#include "dataset/matching.h"
#include "dataset/missing.h"
#include "dataset/scale.h"
#include "dataset/sparse.h"

#include <math.h>

typedef struct {
    jp_variable labels, groups;
    jp_variables named_confounds;
    jp_variables others; /* the confounds' columns, and then any groups */
    size_t confound_count;
    size_t array; /* of the features; JP_NONE in a table, or where every array is a class */
    jp_view view;
    jp_subset rows, columns; /* in the view */
} plan;

static void refuse_for_table(jp_job *job, const char *option, bool is_given) {
    if (is_given && jp_is_table(job->main)) {
        JP_REFUSE(job, "%s needs arrays, and this is a table", jp_option(job, option));
    }
}

static void locate_all(jp_job *job, plan *work) {
    const jampa_dataset_options *options = &job->options;
    work->labels = options->labels ? jp_locate(job, "labels", options->labels)
                                   : (jp_variable){.option = "labels", .input = job->main};
    work->groups = options->groups ? jp_locate(job, "groups", options->groups) : (jp_variable){0};
    jp_variables *confounds = &work->named_confounds;
    for (char **item = options->confounds ? jp_split_list(job, options->confounds) : NULL;
         item && *item; item++) {
        JP_PUSH(job, confounds->items, confounds->count, jp_locate(job, "confounds", *item));
    }
    refuse_for_table(job, "over", options->over);
    refuse_for_table(job, "sample-axis", options->sample_axis);
    refuse_for_table(job, "layers", options->layer);
    if (jp_is_table(job->main)) {
        jp_take_named_columns(job);
    } else if (options->id) {
        JP_REFUSE(job, "%s needs a table", jp_option(job, "id"));
    } else {
        work->array = jp_find_features(job, options->labels != NULL);
    }
}

/* How well so many labels fit the features: 2 for their first axis, and 1 for another. */
static int fit_of(const jampa_array *features, size_t header_rows, size_t labels) {
    int fit = 0;
    for (int axis = features->rank; axis-- > 0;) {
        fit = features->shape[axis] == labels + header_rows ? 1 + (axis == 0) : fit;
    }
    return fit;
}

/* A first line that may be a header is one if only then the labels and the rows are as many. */
static void settle_headers(jp_job *job, const plan *work) {
    jp_input *ours = job->main, *theirs = work->labels.input;
    const jampa_array *features = ours->entries[work->array == JP_NONE ? 0 : work->array].array;
    const jp_choice *choice = &work->labels.choice;
    const jampa_array *labels = theirs->entries[choice->count ? choice->places[0] : 0].array;
    size_t length = labels->shape[labels->rank == 2 && labels->shape[1] > labels->shape[0]];
    int best = 0, ties = 0, found = 0;
    for (int headers = 0; theirs != ours && headers < 4; headers++) {
        size_t in_ours = headers & 1, in_theirs = (size_t)headers >> 1;
        bool could = (!in_ours || jp_is_doubtful(ours)) && (!in_theirs || jp_is_doubtful(theirs));
        int fit = could ? fit_of(features, in_ours, length - in_theirs) : 0;
        ties = fit > best ? 1 : ties + (fit == best);
        found = fit > best ? headers : found;
        best = fit > best ? fit : best;
    }
    if (jp_is_doubtful(ours) && (!best || ties > 1)) {
        JP_REFUSE(job, "%s may be the header or a row; give %s or no", jp_row_name(job, ours, 0),
                  jp_setting(job, "header", "yes"));
    }
    jp_settle_header(job, ours, found & 1);
    jp_settle_header(job, theirs, found >> 1);
}

static void read_labels_and_view(jp_job *job, plan *work, jampa_dataset *data) {
    bool is_table = jp_is_table(job->main);
    jp_entry *array = work->array != JP_NONE ? &job->main->entries[work->array] : NULL;
    if (array) {
        array->role = JP_ROLE_TAKEN;
    }
    jp_keys keys = jp_find_keys(job, &work->labels);
    jp_find_default(job, &work->labels, array ? array->name : NULL);
    if (work->labels.is_guessed) {
        job->guess = JP_TEXT(
            job,
            ". The labels were taken from '%s', the only text with few values; %s names others",
            jp_entry_name(job, work->labels.input, work->labels.choice.places[0]),
            jp_option(job, "labels"));
    }
    bool are_made = !is_table && !work->labels.choice.count && !job->options.labels &&
                    (!array || jp_is_list(array->array));
    if (!are_made) {
        jp_read_variable(job, &work->labels);
    }
    work->view =
        is_table ? jp_view_table(job) : jp_view_features(job, work->array, &work->labels, data);
    jp_match_rows(job, &keys, work->view.rows, &work->labels);
}

static void read_others(jp_job *job, plan *work) {
    size_t rows = work->view.rows;
    work->others = jp_read_confounds(job, &work->named_confounds, rows);
    work->confound_count = work->others.count;
    jp_variable *groups = &work->groups;
    if (groups->input) {
        jp_settle_header(job, groups->input, groups->input->rows != rows);
        jp_keys keys = jp_find_keys(job, groups);
        jp_find_default(job, groups, NULL);
        jp_read_variable(job, groups);
        jp_match_rows(job, &keys, rows, groups);
        JP_PUSH(job, work->others.items, work->others.count, *groups);
    }
}

/* FieldTrip's `label` names the channels, and an image's `y` is a coordinate. Either would make a
 * class of each index along an axis that is not the first. */
static void check_labels_are_of_samples(jp_job *job, const plan *work,
                                        const jp_categories *labels) {
    if (work->array != JP_NONE && !job->options.labels && labels->rows > 2 &&
        labels->present == labels->rows && work->labels.title &&
        job->main->entries[work->array].array->shape[0] != labels->rows) {
        JP_REFUSE(
            job, "the values of %s all differ, and may name the features; give the classes with %s",
            work->labels.title, jp_option(job, "labels"));
    }
}

static jp_subset choose_rows(jp_job *job, size_t rows, const jampa_categories *classes) {
    size_t unlabelled = 0, count = 0, *places = jp_take_matrix(job, rows, 1, sizeof *places);
    for (size_t row = 0; row < rows; row++) {
        places[count] = row;
        count += classes->of_row[row] >= 0;
        unlabelled += classes->of_row[row] == JP_UNLABELLED;
    }
    if (!count) {
        JP_REFUSE(job, "no row has a label");
    }
    jp_tell_count_left_out(job, unlabelled, "row", "no label");
    return (jp_subset){count, places};
}

/* Marks the rows that lack a group or a confound. Null if none does. */
static bool *find_other_gaps(jp_job *job, const plan *work) {
    bool *lacks = NULL;
    for (size_t i = 0; i < work->others.count; i++) {
        const jp_variable *own = &work->others.items[i];
        jp_categories words = own->column.text
                                  ? jp_categorise(job, &own->column, own->length, SIZE_MAX)
                                  : (jp_categories){0};
        for (size_t row = 0; row < own->length; row++) {
            if (words.count ? (size_t)words.of_row[row] >= words.present
                            : !isfinite(jp_column_at(&own->column, row))) {
                lacks = lacks ? lacks : JP_TAKE(job, own->length, bool);
                lacks[row] = true;
            }
        }
    }
    return lacks;
}

static bool is_finite(const jp_job *job, const plan *work, const jp_matrix *matrix) {
    bool is_known = job->main->source->is_finite && jp_is_table(job->main);
    for (size_t j = 0; is_known && j < work->columns.count; j++) {
        is_known = !work->view.of_column[work->columns.places[j]].text;
    }
    return is_known || jp_is_finite(matrix);
}

static void gather_features(jp_job *job, plan *work, jampa_dataset *data) {
    const jampa_dataset_options *options = &job->options;
    jampa_sparse_data *sparse = &work->view.sparse;
    jp_matrix matrix = {.holds_floats = options->keeps_floats && !options->scale &&
                                        jp_view_is_narrow(&work->view, work->columns),
                        .is_writable = options->scale};
    const bool *lacks = find_other_gaps(job, work);
    if (sparse->starts) {
        jp_narrow_sparse(job, sparse, work->rows, work->columns);
        jp_matrix entries = {1, 1, (size_t)sparse->starts[sparse->rows], (void *)sparse->values};
        if (options->keeps_sparse && !lacks && jp_is_finite(&entries)) {
            data->sparse = *sparse;
            data->scales = options->scale ? jp_scale_sparse(job, sparse) : NULL;
            return;
        }
        matrix = jp_spread_sparse(job, sparse);
    } else {
        jp_gather(job, &work->view, work->rows, work->columns, &matrix);
    }
    if (lacks || !is_finite(job, work, &matrix)) {
        jp_close_gaps(job, &matrix, lacks, &work->rows, &work->columns);
    }
    data->floats = matrix.holds_floats ? matrix.values : NULL;
    data->features = matrix.holds_floats ? NULL : matrix.values;
    data->scales = options->scale ? jp_scale_matrix(job, &matrix) : NULL;
}

static void keep_classes(jp_job *job, jp_subset rows, jampa_categories *classes) {
    size_t before = classes->count;
    jp_keep_rows(job, classes, rows);
    jp_tell_count_left_out(job, before - classes->count, "class", "no rows");
    if (classes->count < 2) {
        JP_REFUSE(job, "there is only one class, '%.60s'; %s %s", classes->names[0],
                  job->options.classes ? "add another, or rest, to"
                                       : "give data with two or more, or other",
                  jp_option(job, job->options.classes ? "classes" : "labels"));
    }
}

static void describe(jp_job *job, const plan *work, jampa_dataset *data) {
    jp_line line = {""};
    jp_append(&line, "", "%s, %s%s", jp_count(job, data->rows, "row"),
              jp_count(job, data->columns, "feature"), data->scales ? " (scaled)" : "");
    if (work->array != JP_NONE && job->main->count > 1) {
        jp_append(&line, " ", "from '%s'", job->main->entries[work->array].name);
    }
    jp_append(&line, ", ", "%s", jp_count(job, data->classes.count, "class"));
    if (work->labels.title) {
        jp_append(&line, " ", "from %s%s", work->labels.title,
                  work->labels.is_guessed ? " (the only text with few values)" : "");
    }
    if (data->groups.count) {
        jp_append(&line, ", ", "%s from %s", jp_count(job, data->groups.count, "group"),
                  work->groups.title);
    }
    data->left_out = job->left_out.text[0] != '\0';
    data->used =
        JP_TEXT(job, "%s%s%s%s%s", line.text, job->remarks.text[0] ? "; " : "", job->remarks.text,
                data->left_out ? "; left out: " : "", job->left_out.text);
}

static jampa_categories sort_groups(jp_job *job, const jp_variable *groups) {
    jp_categories all = jp_categorise(job, &groups->column, groups->length, SIZE_MAX);
    char **names = JP_TAKE(job, all.count, char *);
    for (size_t i = 0; i < all.count; i++) {
        names[i] = all.items[i].name;
    }
    return (jampa_categories){all.count, names, all.of_row};
}

static char **name_features(jp_job *job, jp_subset columns) {
    char **names = JP_TAKE(job, columns.count, char *);
    for (size_t j = 0; j < columns.count; j++) {
        names[j] = job->main->entries[columns.places[j]].name;
    }
    return names;
}

static void assemble(void *argument) {
    jp_job *job = argument;
    jampa_dataset *data = job->result;
    plan work = {.array = JP_NONE};
    jp_input_open_main(job);
    locate_all(job, &work);
    settle_headers(job, &work);
    read_labels_and_view(job, &work, data);
    read_others(job, &work);
    jp_categories labels = jp_categorise(job, &work.labels.column, work.view.rows, SIZE_MAX);
    check_labels_are_of_samples(job, &work, &labels);
    data->classes = jp_choose_classes(job, &labels);
    work.rows = choose_rows(job, work.view.rows, &data->classes);
    work.columns = jp_choose_features(job, &work.view, work.rows, &work.labels, &labels,
                                      work.others.items, work.others.count);
    data->groups = work.groups.input ? sort_groups(job, &work.groups) : (jampa_categories){0};
    /* The features come last, since gathering them may overwrite the columns beside them. */
    gather_features(job, &work, data);
    keep_classes(job, work.rows, &data->classes);
    jp_refuse_any_faults(job);
    if (work.groups.input) {
        jp_keep_rows(job, &data->groups, work.rows);
    }
    if (work.confound_count) {
        jp_encode_confounds(job, &(jp_variables){work.confound_count, work.others.items}, work.rows,
                            data);
    }
    data->rows = work.rows.count;
    data->columns = work.columns.count;
    data->slices = work.view.slices;
    data->source_rows = work.rows.places;
    data->source_columns = work.columns.places;
    data->source_row_count = work.view.rows;
    data->source_column_count = work.view.columns;
    data->sparse.classes = data->sparse.starts ? data->classes.of_row : NULL;
    if (work.labels.choice.count == 1) {
        data->label_name = work.labels.input->entries[work.labels.choice.places[0]].name;
    }
    if (job->main->source->kind == JAMPA_SOURCE_TABLE) {
        data->feature_names = name_features(job, work.columns);
    }
    describe(job, &work, data);
}

jampa_status jampa_dataset_open(const jampa_loader *loader, const char *name,
                                const jampa_dataset_options *options, jampa_dataset *data,
                                jampa_call *call) {
    jp_job job = {{call}, *loader, name, data, options ? *options : (jampa_dataset_options){0}};
    *data = (jampa_dataset){0};
    jampa_status status = jp_attempt(&job.scope, assemble, &job);
    data->holdings = job.scope.holdings;
    if (status) {
        jampa_dataset_free(data);
    }
    return status;
}

void jampa_dataset_free(jampa_dataset *data) {
    jp_release_holdings(data->holdings);
    *data = (jampa_dataset){0};
}

jampa_data jampa_dataset_slice(const jampa_dataset *data, size_t slice) {
    const double *features = data->features;
    return (jampa_data){data->rows, data->columns,
                        features ? features + slice * data->rows * data->columns : NULL,
                        data->classes.of_row};
}

static void find_matrices(void *argument) {
    jp_job *job = argument;
    jp_input_open_main(job);
    refuse_for_table(job, "layers", true);
    const char *const taken[] = {job->options.labels, job->options.groups, job->options.confounds};
    for (size_t k = 0; k < sizeof taken / sizeof *taken; k++) {
        for (char **item = taken[k] ? jp_split_list(job, taken[k]) : NULL; item && *item; item++) {
            size_t index = jp_input_find(job, job->main, *item);
            jp_take_entries(job->main, (jp_choice){index != JP_NONE, &index});
        }
    }
    for (size_t i = 0; i < job->main->count; i++) {
        if (jp_is_candidate(job->main, i)) {
            return;
        }
    }
    JP_REFUSE(job, "there is no matrix among %s", jp_entry_names(job, job->main));
}

jampa_status jampa_list_layers(const jampa_loader *loader, const char *name,
                               const jampa_dataset_options *options,
                               void (*visit)(const char *layer, void *user), void *user,
                               jampa_call *call) {
    jp_job job = {{call}, *loader, name, NULL, options ? *options : (jampa_dataset_options){0}};
    jampa_status status = jp_attempt(&job.scope, find_matrices, &job);
    for (size_t i = 0; !status && i < job.main->count; i++) {
        if (jp_is_candidate(job.main, i)) {
            visit(job.main->entries[i].name, user);
        }
    }
    jp_release_holdings(job.scope.holdings);
    return status;
}
