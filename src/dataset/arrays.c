#include "dataset/arrays.h"

#include "dataset/lists.h"
#include "dataset/sparse.h"
#include "dataset/words.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_matrix(const jampa_array *array) {
    return !array->is_text && (array->storage || jp_vector_axis(array) < 0);
}

static bool is_free(const jp_input *input, size_t index) {
    const jp_entry *entry = &input->entries[index];
    return !entry->role && !entry->label_rank;
}

bool jp_is_candidate(const jp_input *input, size_t index) {
    const jampa_array *array = input->entries[index].array;
    return is_free(input, index) &&
           (array->fault ? array->rank != 1 : is_matrix(array) && jp_element_count(array) > 0);
}

/* X comes before x, x before train/X, and that before any other. AnnData's embeddings and graphs
 * never stand in for its X. */
static size_t claim_of(const jp_input *input, size_t index) {
    const char *name = input->entries[index].name;
    const jampa_array *array = input->entries[index].array;
    bool is_x = strcasecmp(jp_base_name(name), "x") == 0;
    if (!jp_is_candidate(input, index) && !(is_x && array->fault)) {
        return 0;
    }
    if (is_x) {
        return name[1] ? 2 : 3 + (*name == 'X');
    }
    return !jp_is_listed(name, strcspn(name, "/"), " obsm obsp varm varp uns ") ||
           !strchr(name, '/');
}

/* Lone values beside them, such as a sampling rate, cannot be the labels. */
static bool are_all_classes(const jp_input *input) {
    size_t classes = 0, others = 0;
    for (size_t i = 0; i < input->count; i++) {
        const jampa_array *array = input->entries[i].array;
        bool is_class = claim_of(input, i) == 1 && !array->storage;
        classes += is_class;
        others += !is_class && (array->fault || array->storage || jp_element_count(array) != 1);
    }
    return classes > 1 && !others;
}

/* JP_NONE if the name lists columns instead. */
static size_t find_named(jp_job *job, const char *name) {
    size_t index = jp_input_find(job, job->main, name);
    if (index == JP_NONE) {
        char *first = *jp_split_list(job, name);
        first[strcspn(first, ":")] = '\0';
        if (job->options.layer || jp_column_by_place(first, SIZE_MAX) == JP_NONE) {
            JP_REFUSE(job, "there is no array '%.100s'; the arrays are %s", name,
                      jp_entry_names(job, job->main));
        }
    } else if (job->main->entries[index].role) {
        JP_REFUSE(job, "array '%.100s' cannot be both the features and the labels", name);
    } else if (!job->options.layer) {
        job->options.features = NULL;
    }
    return index;
}

/* A list of numbers is one feature only if it is called X or there is nothing else. */
static size_t find_lone_feature(const jp_input *input) {
    size_t found = JP_NONE, count = 0;
    for (size_t i = 0; i < input->count; i++) {
        if (is_free(input, i) && strcmp(input->entries[i].name, "X") == 0) {
            return i;
        }
        if (is_free(input, i)) {
            found = i;
            count++;
        }
    }
    bool is_sure =
        count == 1 && (input->count == 1 || strcmp(input->entries[found].name, "x") == 0);
    return is_sure ? found : JP_NONE;
}

size_t jp_find_features(jp_job *job, bool has_labels) {
    const jp_input *input = job->main;
    const char *name = job->options.layer ? job->options.layer : job->options.features;
    size_t index = name ? find_named(job, name) : JP_NONE;
    if (index != JP_NONE || (!has_labels && are_all_classes(input))) {
        return index;
    }
    jp_candidates found = {0};
    for (size_t i = 0; i < input->count; i++) {
        jp_nominate(job, input, i, claim_of(input, i), &found);
    }
    index = found.claim ? found.last : find_lone_feature(input);
    if (found.names.count > 1 || index == JP_NONE) {
        JP_REFUSE(job, "%s; choose with %s among %s",
                  found.claim ? "several arrays could be the features"
                              : "there is no matrix of features",
                  jp_option(job, "features"),
                  found.claim ? jp_names_text(job, &found.names) : jp_entry_names(job, input));
    }
    return index;
}

/* Axes count from 0, and from the end if negative, as in NumPy. −1 if the text is no such number.
 */
static int axis_by_number(const char *text, int rank) {
    double number = text ? jp_word_number(text) : NAN;
    bool fits = number == floor(number) && number >= -rank && number < rank;
    return fits ? ((int)number + rank) % rank : -1;
}

/* The one axis but `other` that has this length: −1 if there is none, and −2 if several. */
static int axis_by_length(const jampa_array *array, size_t length, int other) {
    int found = -1;
    for (int axis = 0; axis < array->rank; axis++) {
        if (axis != other && array->shape[axis] == length) {
            found = found == -1 ? axis : -2;
        }
    }
    return found;
}

static int find_samples(jp_job *job, const jampa_array *array, size_t labels, int slices) {
    if (job->options.sample_axis) {
        int named = axis_by_number(job->options.sample_axis, array->rank);
        if (named < 0) {
            JP_REFUSE(job, "%s takes an axis from 0 to %d", jp_option(job, "sample-axis"),
                      array->rank - 1);
        }
        return named;
    }
    int found = axis_by_length(array, labels, slices);
    found = found == -1 ? axis_by_length(array, labels, -1) : found; /* then `over` is at fault */
    /* NumPy keeps samples first by custom, and MATLAB has no one custom for three axes. */
    bool has_custom = array->rank < 3 || array->strides[0] >= array->strides[array->rank - 1];
    if (found == -2 && has_custom && slices != 0 && array->shape[0] == labels) {
        found = 0;
    }
    if (found < 0 && array->rank > 2) {
        JP_REFUSE(job, "the array is %s, and %s axis is as long as the %zu labels; give %s",
                  jp_shape_text(job, array), found == -2 ? "more than one" : "no", labels,
                  found == -2 ? jp_option(job, "sample-axis") : "a label for each sample");
    }
    return found < 0 ? 0 : found;
}

/* The list of numbers that `over` names or, for an axis given by number, that has a usual name. */
static size_t find_coordinates(jp_job *job, const jampa_array *array, int axis) {
    const char *name = job->options.over;
    const char *const names[] = {name, JP_TEXT(job, "%ss", name), "times", "time", "t"};
    for (size_t i = axis < 0 ? 0 : 2; i < (axis < 0 ? 2 : 5); i++) {
        size_t index = jp_input_find(job, job->main, names[i]);
        const jampa_array *found = index == JP_NONE ? NULL : job->main->entries[index].array;
        if (found && !found->is_text && !is_matrix(found) &&
            (axis < 0 || axis_by_length(array, (size_t)jp_element_count(found), -1) == axis)) {
            return index;
        }
    }
    return JP_NONE;
}

static void find_slices(jp_job *job, const jampa_array *array, jp_axes *axes, jampa_dataset *data) {
    const char *name = job->options.over;
    size_t index = find_coordinates(job, array, axes->slices);
    const jampa_array *list = index == JP_NONE ? NULL : jp_input_load(job, job->main, index);
    bool is_numbered = axes->slices >= 0;
    if (!is_numbered && list) {
        axes->slices = axis_by_length(array, (size_t)jp_element_count(list), axes->samples);
    } else if (!is_numbered && jp_is_listed(name, strlen(name), " time times last ")) {
        axes->slices = array->rank - 1 - (axes->samples == array->rank - 1);
    }
    if (axes->slices < 0 || axes->slices == axes->samples || array->storage) {
        JP_REFUSE(job,
                  "the array is %s, with the samples along axis %d; %s takes another axis of "
                  "a dense array, counted from 0, or a list that is as long as just one",
                  jp_shape_text(job, array), axes->samples, jp_option(job, "over"));
    }
    size_t count = array->shape[axes->slices];
    data->axis = list          ? job->main->entries[index].name
                 : is_numbered ? JP_TEXT(job, "axis %d", axes->slices)
                               : JP_TEXT(job, "%s", name);
    data->coordinates = JP_TAKE(job, count, double);
    jp_column values = list ? jp_column_along(list, jp_vector_axis(list)) : (jp_column){0};
    for (size_t i = 0; i < count; i++) {
        double value = list ? jp_column_at(&values, i) : (double)i;
        /* By way of text, so that a float's 0.1 is a double's. */
        data->coordinates[i] =
            jp_word_number(jp_spell_number(job, value, jp_type_precision(values.type)));
    }
}

static void describe_axes(jp_job *job, const jampa_array *array, jp_axes axes,
                          const jampa_dataset *data) {
    jp_line others = {""}, line = {""};
    int count = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        if (axis != axes.samples && axis != axes.slices && array->shape[axis] > 1) {
            jp_append(&others, " and ", "%d", axis);
            count++;
        }
    }
    if (axes.slices >= 0) {
        jp_append(&line, ", ", "%s along axis %d",
                  jp_count(job, array->shape[axes.slices], "slice"), axes.slices);
    }
    if (axes.slices >= 0 && strncmp(data->axis, "axis ", strlen("axis ")) != 0) {
        jp_append(&line, " ", "('%s')", data->axis);
    }
    if (count > 1) {
        jp_append(&line, ", ", "axes %s flattened", others.text);
    }
    if (axes.samples > 0 || line.text[0]) {
        jp_append(&job->remarks, "; ", "the array is %s, with the samples along axis %d%s%s",
                  jp_shape_text(job, array), axes.samples, line.text[0] ? ", " : "", line.text);
    }
}

/* `names` has a row for each class, or is null to number them from 0. */
static const jampa_array *stack_classes(jp_job *job, const jampa_array *list, bool is_custom,
                                        const jp_column *names, jp_variable *labels) {
    int32_t *parts;
    int axis = axis_by_number(job->options.sample_axis, list->parts->rank);
    const jampa_array *stack = jp_stack_classes(job, list, axis, is_custom, &parts);
    jampa_array *text = JP_TAKE(job, 1, jampa_array);
    const char **words = JP_TAKE(job, list->shape[0], const char *);
    for (size_t i = 0; i < list->shape[0]; i++) {
        words[i] = is_custom ? list->parts[i].name
                   : names   ? jp_column_word(names, i)
                             : JP_TEXT(job, "%zu", i);
    }
    *text = (jampa_array){.word_count = list->shape[0], .words = words};
    *labels = (jp_variable){.option = "labels",
                            .input = job->main,
                            .column = {(const char *)parts, sizeof *parts, JAMPA_TYPE_INT32, text},
                            .length = stack->shape[0]};
    return stack;
}

/* A list is of classes unless it has a label for each part, and not just a name for each. */
static const jampa_array *stack_list(jp_job *job, const jampa_array *list, jp_variable *labels) {
    if (!labels->length) {
        return stack_classes(job, list, false, NULL, labels);
    }
    bool are_names =
        labels->column.text && labels->length == list->shape[0] &&
        jp_categorise(job, &labels->column, labels->length, SIZE_MAX).present == labels->length;
    return are_names ? stack_classes(job, list, false, &labels->column, labels)
                     : jp_stack_samples(job, list);
}

static const jampa_array *stack_file(jp_job *job, jp_variable *labels) {
    const jp_input *input = job->main;
    jampa_array *parts = JP_TAKE(job, input->count, jampa_array), all = {.parts = parts};
    for (size_t i = 0; i < input->count; i++) {
        if (jp_is_candidate(input, i)) {
            parts[all.shape[0]++] = *jp_input_load(job, input, i);
        }
    }
    return stack_classes(job, &all, true, NULL, labels);
}

static const jampa_array *load_features(jp_job *job, size_t index, jp_variable *labels) {
    const jampa_array *array = jp_input_load(job, job->main, index);
    if (array->is_text || array->rank == 0) {
        JP_REFUSE(job, "array '%s' is %s; give the features as rows of numbers",
                  job->main->entries[index].name, array->is_text ? "text" : "one number");
    }
    return jp_is_list(array) ? stack_list(job, array, labels) : array;
}

jp_view jp_view_features(jp_job *job, size_t index, jp_variable *labels, jampa_dataset *data) {
    const jampa_array *array =
        index == JP_NONE ? stack_file(job, labels) : load_features(job, index, labels);
    bool is_stack = index == JP_NONE || array != job->main->entries[index].array;
    int slices = axis_by_number(job->options.over, array->rank);
    jp_axes axes = {is_stack ? 0 : find_samples(job, array, labels->length, slices), slices, array};
    if (job->options.over) {
        find_slices(job, array, &axes, data);
    }
    describe_axes(job, array, axes, data);
    jp_view view = jp_is_sparse(array) ? jp_view_sparse(job, array, axes.samples)
                                       : jp_view_array(job, array, axes);
    view.is_expendable = is_stack || job->main->source->is_expendable;
    return view;
}
