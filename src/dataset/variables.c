#include "dataset/variables.h"

#include "dataset/foresight.h"
#include "dataset/lists.h"
#include "dataset/sparse.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Text may be the labels without being called so. Numbers are only suggested. */
enum { FEW_WORDS = 200, FEW_NUMBERS = 12 };

static void choose_one(jp_job *job, jp_variable *variable, size_t index) {
    variable->choice = (jp_choice){.count = 1, .places = JP_TAKE(job, 1, size_t)};
    variable->choice.places[0] = index;
    jp_take_entries(variable->input, variable->choice);
}

/* False, and no entries, if the source has none of this name. */
static bool look_in(jp_job *job, jp_input *input, const char *name, jp_variable *variable) {
    variable->input = input;
    size_t index;
    if (jp_is_table(input)) {
        jp_choice choice = jp_choose_columns(job, input, input->count, name);
        variable->choice = choice.unknown ? (jp_choice){0} : choice;
        jp_take_entries(input, variable->choice);
    } else if ((index = jp_input_find(job, input, name)) != JP_NONE) {
        choose_one(job, variable, index);
    }
    return variable->choice.count > 0;
}

static _Noreturn void refuse_unknown(jp_job *job, const jp_input *input, const char *name) {
    const char *kind = jp_is_table(input) ? "column" : "array";
    JP_REFUSE(job, "%s has no %s '%.100s'%s; its %ss are %s",
              input == job->main && input->source->name ? "it" : jp_input_name(input), kind, name,
              input == job->main && !job->loader.keywords ? ", and that is no file" : "", kind,
              jp_entry_names(job, input));
}

jp_variable jp_locate(jp_job *job, const char *option, const char *name) {
    jp_variable variable = {.option = option};
    for (jp_input *input = job->main; input; input = input->next) {
        if (look_in(job, input, name, &variable)) {
            return variable;
        }
    }
    bool is_list = strcmp(option, "confounds") != 0;
    if ((variable.input = jp_input_open(job, name, is_list))) {
        return variable;
    }
    const char *colon = strrchr(name, ':');
    jp_input *other =
        colon ? jp_input_open(job, JP_TEXT(job, "%.*s", (int)(colon - name), name), false) : NULL;
    if (!other || !look_in(job, other, colon + 1, &variable)) {
        refuse_unknown(job, other ? other : job->main, other ? colon + 1 : name);
    }
    return variable;
}

/* The rank of a name such as y_train or conv1_labels, beside features called X_train or conv1. */
static int paired_rank(jp_job *job, const char *name, const char *features) {
    const char *stem = features + (strncasecmp(features, "x_", 2) == 0 ? 2 : 0);
    size_t size = strlen(stem), length = strlen(name);
    if (strcasecmp(stem + (size > 2 ? size - 2 : 0), "_x") == 0) {
        size -= 2;
    }
    if (length <= size + 1) {
        return 0;
    }
    if (strncmp(name, stem, size) == 0 && name[size] == '_') {
        return jampa_label_rank(name + size + 1);
    }
    size_t rest = length - size - 1;
    bool ends_so = name[rest] == '_' && strncmp(name + rest + 1, stem, size) == 0;
    return ends_so ? jampa_label_rank(JP_TEXT(job, "%.*s", (int)rest, name)) : 0;
}

/* Arrays that are paired with the features come first, and then those in the nearest group. */
static size_t claim_of(jp_job *job, const jp_input *input, size_t index, const char *features) {
    enum { RANKS = 4, PAIRED = 1 << 20 };
    const char *name = input->entries[index].name;
    size_t rank = (size_t)input->entries[index].label_rank;
    if (!features || jp_is_table(input)) {
        return rank;
    }
    size_t shared = 0;
    for (size_t i = 0; name[i] && name[i] == features[i]; i++) {
        shared += name[i] == '/';
    }
    size_t paired = (size_t)paired_rank(job, jp_base_name(name), jp_base_name(features));
    return paired ? PAIRED + RANKS * shared + paired : rank ? RANKS * shared + rank : 0;
}

/* How the user would name this variable's entry. */
static const char *naming(jp_job *job, const jp_variable *variable) {
    bool is_file = variable->input != job->main && !job->loader.keywords;
    return JP_TEXT(job, "%s%s", jp_option(job, variable->option), is_file ? " FILE:NAME" : "");
}

/* As AnnData's var and uns are, at any depth. */
static bool is_about_features(const char *name) {
    return strncmp(name, "var/", 4) == 0 || strstr(name, "/var/") || strncmp(name, "uns/", 4) == 0;
}

/* Lists of text, or else of whole numbers, that have a few values, each repeated on the whole.
 * Remarks on a few rows are no such list. */
static jp_candidates find_by_values(jp_job *job, const jp_input *input, bool is_text,
                                    jp_heading heading) {
    jp_candidates found = {0};
    for (size_t i = 0; i < input->count; i++) {
        const jampa_array *array = input->entries[i].array;
        int axis = jp_vector_axis(array);
        double rows = jp_element_count(array);
        if (input->entries[i].role || array->is_text != is_text || axis < 0 || rows < 2 ||
            array->storage || array->fault || jp_entry_heading(input, i) != heading ||
            is_about_features(input->entries[i].name)) {
            continue;
        }
        jp_column column = jp_column_along(jp_input_load(job, input, i), axis);
        if (!is_text && jp_column_has_fraction(&column, (size_t)rows)) {
            continue;
        }
        jp_categories values =
            jp_categorise(job, &column, (size_t)rows, is_text ? FEW_WORDS : FEW_NUMBERS);
        size_t filled = 0, numbers = 0;
        for (size_t k = 0; k < values.present; k++) {
            filled += values.items[k].rows;
            numbers += isnan(values.items[k].value) ? 0 : values.items[k].rows;
        }
        /* Text that is mostly numbers is a feature with a fault. */
        bool could = values.present > 1 && 2 * values.present <= filled + 1 &&
                     !(is_text && 2 * numbers > values.rows);
        jp_nominate(job, input, i, could, &found);
    }
    return found;
}

/* A second source's entries, less its ids. */
static jp_candidates find_others(jp_job *job, const jp_input *input) {
    jp_candidates found = {0};
    for (size_t i = 0; input != job->main && i < input->count; i++) {
        jp_heading heading = jp_entry_heading(input, i);
        bool is_id =
            heading == JP_HEADING_INDEX || (heading == JP_HEADING_UNNAMED && i + 1 < input->count);
        jp_nominate(job, input, i, !input->entries[i].role && (!is_id || !jp_is_table(input)),
                    &found);
    }
    return found;
}

static bool is_coordinate(const jp_input *input, size_t index) {
    jp_column column = jp_entry_column(input, index);
    return jp_is_table(input) && input->entries[index].label_rank == 1 &&
           jp_column_has_fraction(&column, input->rows);
}

void jp_find_default(jp_job *job, jp_variable *variable, const char *features) {
    const jp_input *input = variable->input;
    if (variable->choice.count) {
        return;
    }
    bool is_labels = strcmp(variable->option, "labels") == 0;
    jp_candidates found = {0}, others = find_others(job, input);
    for (size_t i = 0; is_labels && i < input->count; i++) {
        size_t claim = input->entries[i].role ? 0 : claim_of(job, input, i, features);
        jp_nominate(job, input, i, claim, &found);
    }
    if (!found.claim && (others.names.count == 1 || !is_labels)) {
        found = others;
    } else if (!found.claim || is_coordinate(input, found.last)) {
        jp_candidates texts = find_by_values(job, input, true, JP_HEADING_PLAIN);
        /* pandas gives no heading to an index, which may hold the labels. */
        texts = texts.claim || found.claim ? texts
                                           : find_by_values(job, input, true, JP_HEADING_UNNAMED);
        found = texts.claim ? texts : found;
        variable->is_guessed = texts.claim > 0;
    }
    if (found.names.count > 1) {
        JP_REFUSE(job, "the %s could be any of %s; choose with %s%s", variable->option,
                  jp_names_text(job, &found.names), naming(job, variable), jp_foresee_faults(job));
    } else if (found.names.count) {
        choose_one(job, variable, found.last);
    }
}

static _Noreturn void refuse_unfound(jp_job *job, const jp_variable *variable) {
    const jp_input *input = variable->input;
    const char *option = naming(job, variable);
    if (input != job->main) {
        JP_REFUSE(job, "%s has no %s that can be told from %s; choose with %s",
                  jp_input_name(input), variable->option, jp_entry_names(job, input), option);
    }
    if (!jp_is_table(input) && input->count == 1) {
        JP_REFUSE(job, "there are no labels; give %s, with one for each row", option);
    }
    jp_names likely = find_by_values(job, input, false, JP_HEADING_PLAIN).names;
    JP_REFUSE(job, "no %s is called label, class, target or y; give %s, %s %s%s",
              jp_is_table(input) ? "column" : "array", option, likely.count ? "such as" : "among",
              likely.count ? jp_names_text(job, &likely) : jp_entry_names(job, input),
              jp_foresee_faults(job));
}

/* A row of zeros is unlabelled. `names` is null where the classes are just numbered from 0. */
static void read_one_hot(jp_job *job, const jp_view *view, const char **names,
                         jp_variable *variable) {
    double *classes = JP_TAKE(job, view->rows, double);
    jampa_array *text = JP_TAKE(job, 1, jampa_array);
    for (size_t row = 0; row < view->rows; row++) {
        classes[row] = NAN;
        for (size_t j = 0; j < view->columns; j++) {
            double value = jp_view_at(view, 0, row, j);
            if (value != 0 && (value != 1 || !isnan(classes[row]))) {
                JP_REFUSE(job,
                          "the %s %s have %zu columns, and are not one-hot in row %zu; give "
                          "one value a row",
                          variable->option, variable->title, view->columns, row + 1);
            }
            classes[row] = value == 1 ? (double)j : classes[row];
        }
    }
    *text = (jampa_array){.word_count = view->columns, .words = names};
    variable->column = (jp_column){(const char *)classes, sizeof *classes, JAMPA_TYPE_FLOAT64,
                                   names ? text : NULL, NULL};
    variable->length = view->rows;
}

static void read_columns(jp_job *job, jp_variable *variable) {
    jp_subset columns = {variable->choice.count, variable->choice.places};
    jp_view view = jp_view_numbers(job, variable->input, columns);
    const char **names = JP_TAKE(job, columns.count, const char *);
    for (size_t j = 0; j < columns.count; j++) {
        names[j] = jp_entry_name(job, variable->input, columns.places[j]);
    }
    variable->title = JP_TEXT(job, "'%s' to '%s'", names[0], names[columns.count - 1]);
    read_one_hot(job, &view, names, variable);
}

void jp_read_variable(jp_job *job, jp_variable *variable) {
    if (!variable->choice.count) {
        refuse_unfound(job, variable);
    } else if (variable->choice.count > 1) {
        read_columns(job, variable);
        return;
    }
    variable->title = jp_entry_title(job, variable->input, variable->choice.places[0]);
    const jampa_array *array = jp_input_load(job, variable->input, variable->choice.places[0]);
    array = jp_is_list(array) ? jp_stack_samples(job, array) : array;
    int axis = jp_vector_axis(array);
    if (axis >= 0 && !array->storage) {
        variable->column = jp_column_along(array, axis);
        variable->length = (size_t)jp_element_count(array);
        return;
    }
    if (array->rank != 2 || array->is_text) {
        JP_REFUSE(job, "the %s %s have the shape %s; give one value a row", variable->option,
                  variable->title, jp_shape_text(job, array));
    }
    axis = array->shape[1] > array->shape[0];
    jp_view view = jp_is_sparse(array) ? jp_view_sparse(job, array, axis)
                                       : jp_view_array(job, array, (jp_axes){axis, -1, array});
    read_one_hot(job, &view, NULL, variable);
}
