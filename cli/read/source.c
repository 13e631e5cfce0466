#include "source.h"

#include "format.h"
#include "table.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define NOT_FOUND NO_COLUMN

/* The length of the file's name in "FILE" or "FILE:NAME", or 0 if there is no such file. */
static size_t file_part(const char *place) {
    if (strcmp(place, "-") == 0 || access(place, F_OK) == 0) {
        return strlen(place);
    }
    const char *colon = strrchr(place, ':');
    char *path = colon ? strndup(place, (size_t)(colon - place)) : NULL;
    size_t length = path && access(path, F_OK) == 0 ? strlen(path) : 0;
    free(path);
    return length;
}

/* A table's columns and a container's arrays are looked up alike. */
typedef struct {
    const table *text;
    const container *arrays;
} directory;

static size_t entry_count(directory in) {
    return in.arrays ? in.arrays->count : in.text->names ? in.text->width : 0;
}

static const char *full_name(directory in, size_t index) {
    return in.arrays ? in.arrays->entries[index].name : in.text->names[index];
}

static const char *short_name(directory in, size_t index) {
    const char *slash = in.arrays ? strrchr(full_name(in, index), '/') : NULL;
    return slash ? slash + 1 : full_name(in, index);
}

static const char *entry_kind(directory in) {
    return in.arrays ? "array" : "column";
}

static name_list list_entries(directory in) {
    name_list list = {0};
    for (size_t i = 0; in.arrays && i < in.arrays->count; i++) {
        name_list_add(&list, full_name(in, i));
    }
    return in.arrays ? list : table_list_columns(in.text);
}

static size_t find_array(directory in, const char *name) {
    size_t found = NOT_FOUND;
    size_t matches = 0;
    for (size_t i = 0; i < entry_count(in); i++) {
        if (strcmp(full_name(in, i), name + (*name == '/')) == 0) {
            return i;
        }
        if (strcasecmp(short_name(in, i), name) == 0) {
            found = i;
            matches++;
        }
    }
    return matches == 1 ? found : NOT_FOUND;
}

static size_t find_entry(directory in, const char *name) {
    return in.arrays ? find_array(in, name) : table_find_column(in.text, name);
}

static bool find_default_labels(directory in, size_t *found, const report *to) {
    int best = 0;
    size_t rival = NOT_FOUND;
    *found = NOT_FOUND;
    for (size_t i = 0; i < entry_count(in); i++) {
        int rank = jampa_label_rank(short_name(in, i));
        if (rank > best) {
            best = rank;
            *found = i;
            rival = NOT_FOUND;
        } else if (rank == best && rank > 0) {
            rival = i;
        }
    }
    return rival == NOT_FOUND ||
           REFUSE(to, "both '%.60s' and '%.60s' could be the labels; choose with --labels%s",
                  full_name(in, *found), full_name(in, rival),
                  in.arrays ? "" : ", and leave the other out with --ignore");
}

static bool find_named(directory in, const char *name, const char *option, size_t *found,
                       const report *to) {
    *found = name ? find_entry(in, name) : NOT_FOUND;
    return !name || *found != NOT_FOUND || file_part(name) > 0 ||
           REFUSE(to, "%s '%.200s' is no %s in it, and no file; the %ss are %s", option, name,
                  entry_kind(in), entry_kind(in), list_entries(in).text);
}

/* Sets the places of the labels and the groups. */
static bool find_lists(directory in, const dataset_request *request, bool needs_labels,
                       size_t *found, const report *to) {
    if (!find_named(in, request->labels, "--labels", &found[0], to) ||
        !find_named(in, request->groups, "--groups", &found[1], to)) {
        return false;
    }
    if (request->labels || !needs_labels) {
        return true;
    }
    return find_default_labels(in, &found[0], to) &&
           (found[0] != NOT_FOUND ||
            REFUSE(to,
                   "no %s is called label, class, target or y; name one, or a file of labels, "
                   "with --labels (the %ss are %s)",
                   entry_kind(in), entry_kind(in), list_entries(in).text));
}

/* "1.5,2.5,target" passes for a header, until "target" turns up again as a label. */
static bool check_header_is_no_row(const table *file, const report *to) {
    const spellings *labels = &file->words[0].seen;
    for (size_t i = 0; file->numeric_header && i < labels->count; i++) {
        const char *name = file->names[file->word_columns[0]];
        if (jampa_label_rank(name) > 0 && strcmp(labels->texts[i], name) == 0) {
            return REFUSE(to,
                          "line %zu may be the header or a row of class '%s'; add a header, "
                          "or give the column's number with --labels",
                          file->header_line, name);
        }
    }
    return true;
}

static void take_words(table *file, size_t which, source_list *list) {
    list->values = word_column_take(&file->words[which]);
    list->unfinished = file->unfinished && file->word_columns[which] + 1 == file->width;
    list->headless = !file->names;
}

static row_ids take_ids(table *file, size_t which) {
    row_ids ids = file->ids[which];
    file->ids[which] = (row_ids){0};
    return ids;
}

static bool load_list(container *file, size_t index, source_list *out, const report *to) {
    array *values = &out->values;
    if (index == NOT_FOUND) {
        return true;
    }
    if (!file->format->load(file, index, values, to)) {
        return false;
    }
    if (values->rows > 1 && values->columns > 1) {
        return REFUSE(to,
                      "array '%.60s' is %zu x %zu, and should have one value a sample; "
                      "for one-hot labels, save their argmax",
                      file->entries[index].name, values->rows, values->columns);
    }
    values->rows *= values->columns;
    values->columns = 1;
    return true;
}

/* The only matrix of numbers, or failing that the only array of numbers, besides the lists. */
static size_t find_only_matrix(const container *file, const size_t *lists) {
    size_t found[2] = {0, 0};
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < file->count; i++) {
        const array_entry *entry = &file->entries[i];
        if (entry->is_numbers && i != lists[0] && i != lists[1]) {
            size_t is_matrix = (entry->rows > 1 || entry->axes.count > 2) && entry->columns > 1;
            found[is_matrix] = i;
            counts[is_matrix]++;
        }
    }
    size_t kind = counts[1] > 0;
    return file->count == 1 ? 0 : counts[kind] == 1 ? found[kind] : NOT_FOUND;
}

static bool load_features(container *file, const dataset_request *request, const size_t *lists,
                          source *out, const report *to) {
    directory in = {.arrays = file};
    if (request->ignore) {
        return REFUSE(to, "--ignore takes the columns of a text file, and this file holds arrays");
    }
    size_t index = find_array(in, request->features ? request->features : "X");
    if (index == NOT_FOUND && !request->features) {
        index = find_only_matrix(file, lists);
    }
    if (index == NOT_FOUND) {
        return REFUSE(to, "no one array is called '%.60s'; choose with --features among %s",
                      request->features ? request->features : "X", list_entries(in).text);
    }
    if (file->count > 1 && (index == lists[0] || index == lists[1])) {
        return REFUSE(to, "array '%.60s' cannot be the features and the labels or groups too",
                      full_name(in, index));
    }
    file->keeps_floats = request->keeps_floats;
    file->threads = request->threads;
    out->axes = file->entries[index].axes;
    return file->format->load(file, index, &out->features, to) &&
           (out->features.numbers ||
            REFUSE(to, "array '%.60s' is text; save features as numbers", full_name(in, index)));
}

static bool read_arrays(container *file, const dataset_request *request, bool needs_labels,
                        source *out, const report *to) {
    size_t lists[2] = {NOT_FOUND, NOT_FOUND};
    bool is_lone = file->count == 1;
    if (is_lone && needs_labels && !request->labels) {
        /* A pickled or truncated array is the first thing to hear of. */
        return load_features(file, request, lists, out, to) &&
               REFUSE(to, "it holds one array and no labels; name their file with --labels");
    }
    return find_lists((directory){.arrays = file}, request, needs_labels, lists, to) &&
           load_list(file, lists[0], &out->labels, to) &&
           load_list(file, lists[1], &out->groups, to) &&
           load_features(file, request, lists, out, to);
}

static size_t find_only_entry(directory in) {
    if (in.arrays || in.text->width == 1) {
        return !in.arrays || in.arrays->count == 1 ? 0 : NOT_FOUND;
    }
    return in.text->width == 2 && table_heading(in.text, 0) != JAMPA_HEADING_PLAIN ? 1 : NOT_FOUND;
}

static bool find_list(directory in, const char *name, size_t *found, const report *to) {
    *found = name ? find_entry(in, name) : find_only_entry(in);
    if (!name && *found == NOT_FOUND && !find_default_labels(in, found, to)) {
        return false;
    }
    return *found != NOT_FOUND || REFUSE(to, "say which %s to use, as FILE:NAME; the %ss are %s",
                                         entry_kind(in), entry_kind(in), list_entries(in).text);
}

static bool read_list_from_table(const char *name, table *features, size_t which, source_list *out,
                                 const report *to) {
    table file;
    bool done = table_open(&file, name, name != NULL, to);
    if (done && !name && file.width == 1 && table_heading(&file, 0) == JAMPA_HEADING_INDEX) {
        done = REFUSE(to,
                      "its only column, '%s', holds ids; add a column of labels or groups, "
                      "or choose this one as FILE:%s",
                      file.names[0], file.names[0]);
    }
    /* In a lone column of words only its length shows whether the first is a header. */
    if (done && !name && file.width == 1 && file.first_data == 1) {
        words_free(file.names, 1);
        file.names = NULL;
        file.first_data = 0;
    }
    done = done && find_list((directory){.text = &file}, name, &file.word_columns[0], to) &&
           (!features || table_pair_ids(features, which, &file, to)) &&
           table_read_rows(&file, 1, to);
    take_words(&file, 0, out);
    out->ids = take_ids(&file, 0);
    table_close(&file);
    return done;
}

/* `features` is null unless they are a table, which will hold this list's ids as `which`. */
static bool read_list(const char *place, table *features, size_t which, source_list *out,
                      const report *to) {
    out->place = place;
    size_t length = file_part(place);
    char *path = strndup(place, length);
    if (!path) {
        return NO_MEMORY(to);
    }
    const char *name = place[length] ? place + length + 1 : NULL;
    report own = {path, to->problem, to->notes};
    container file;
    size_t index;
    bool done = format_open(&file, &own) &&
                (file.format ? find_list((directory){.arrays = &file}, name, &index, &own) &&
                                   load_list(&file, index, out, &own)
                             : read_list_from_table(name, features, which, out, &own));
    container_close(&file);
    free(path);
    return done;
}

static bool read_other_files(const dataset_request *request, table *features, source *out,
                             const report *to) {
    const char *places[] = {request->labels, request->groups};
    source_list *lists[] = {&out->labels, &out->groups};
    bool done = true;
    for (size_t i = 0; done && i < WORD_COLUMNS; i++) {
        if (places[i] &&
            (features ? features->word_columns[i] == NO_COLUMN : lists[i]->values.rows == 0)) {
            done = read_list(places[i], features, i, lists[i], to);
        }
    }
    return done;
}

static bool read_table(const dataset_request *request, bool needs_labels, source *out,
                       const report *to) {
    table file;
    bool done = table_open(&file, needs_labels ? request->labels : "", true, to);
    out->starts_with_points = done && strchr(file.sample[0].text, '.');
    out->goes_on_with_points = done && file.sampled > 1 && strchr(file.sample[1].text, '.');
    out->is_spaced = file.separator == RUNS_OF_SPACES && file.width > 1;
    done = done && (needs_labels || table_settle_lone_zero(&file, to)) &&
           find_lists((directory){.text = &file}, request, needs_labels, file.word_columns, to) &&
           read_other_files(request, &file, out, to) &&
           table_read_rows(&file, request->threads, to) && check_header_is_no_row(&file, to) &&
           table_take_features(&file, request, &out->features, &out->column_names, to);
    source_list *lists[] = {&out->labels, &out->groups};
    for (size_t i = 0; i < WORD_COLUMNS; i++) {
        if (file.word_columns[i] != NO_COLUMN) {
            take_words(&file, i, lists[i]);
        }
        lists[i]->feature_ids = take_ids(&file, i);
    }
    out->numeric_header = file.numeric_header;
    table_close(&file);
    return done;
}

bool source_read(const dataset_request *request, bool needs_labels, source *out, const report *to) {
    *out = (source){0};
    container file;
    bool done = format_open(&file, to) &&
                (file.format ? read_arrays(&file, request, needs_labels, out, to) &&
                                   read_other_files(request, NULL, out, to)
                             : read_table(request, needs_labels, out, to));
    container_close(&file);
    return done;
}

static void free_list(source_list *list) {
    array_free(&list->values);
    word_column_free(&list->ids.values);
    word_column_free(&list->feature_ids.values);
}

void source_free(source *parts) {
    words_free(parts->column_names, parts->features.columns);
    array_free(&parts->features);
    free_list(&parts->labels);
    free_list(&parts->groups);
}
