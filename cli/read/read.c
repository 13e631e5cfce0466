/* Putting features, labels and groups together into a data set. */
#include "read.h"

#include "categories.h"
#include "copied_labels.h"
#include "format.h"
#include "loose_headers.h"
#include "sample_axis.h"
#include "words.h"

#include <jampa/threads.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const array *values;
    size_t words, shares;
    atomic_bool finite;
} scan;

static void scan_share(int worker, void *data) {
    scan *whole = data;
    /* An exponent of all ones carries into the sign. Integers let this vectorise. */
    bool single = whole->values->holds_floats;
    const uint64_t unit = single ? 0x0080000000800000 : 0x0010000000000000;
    const uint64_t signs = single ? 0x8000000080000000 : 0x8000000000000000;
    size_t end = whole->words * ((size_t)worker + 1) / whole->shares;
    uint64_t carries = 0;
    for (size_t i = whole->words * (size_t)worker / whole->shares; i < end; i++) {
        uint64_t bits;
        memcpy(&bits, whole->values->numbers + i, sizeof bits);
        carries |= (bits & (signs - unit)) + unit;
    }
    if (carries & signs) {
        whole->finite = false;
    }
}

static bool all_finite(const array *values, int threads) {
    size_t count = values->rows * values->columns;
    size_t words = values->holds_floats ? count / 2 : count;
    scan whole = {values, words, (size_t)reading_threads(threads, 8 * words), true};
    jampa_run_threads((int)whole.shares, scan_share, &whole);
    return whole.finite && (!values->holds_floats || isfinite(values->floats[count - 1]));
}

static bool check_finite(const array *features, int threads, const report *to) {
    if (features->from_text || all_finite(features, threads)) { /* text was checked as read */
        return true;
    }
    for (size_t i = 0;; i++) {
        double value = features->holds_floats ? features->floats[i] : features->numbers[i];
        if (!isfinite(value)) {
            return REFUSE(
                to, "%s in row %zu, column %zu (counting from 1); fill it in, or delete the row",
                isnan(value) ? "missing value (NaN)" : "infinite value", i / features->columns + 1,
                i % features->columns + 1);
        }
    }
}

/* A file cut inside its last label would otherwise just gain a class. */
static bool check_last_word(const source_list *list, const report *to) {
    const array *values = &list->values;
    if (!list->unfinished || !array_is_lone_word(values, values->rows - 1)) {
        return true;
    }
    const char *last = values->words[values->spelling_count - 1];
    for (size_t i = 0; *last && i + 1 < values->spelling_count; i++) {
        if (strncmp(values->words[i], last, strlen(last)) == 0) {
            return REFUSE(
                to,
                "the file looks truncated: it ends on line %zu with '%.40s', the start of "
                "'%.40s'; copy it again, or add a final line break",
                values->first_lines[values->spelling_count - 1], last, values->words[i]);
        }
    }
    return true;
}

static bool check_length(const source_list *list, const char *what, const array *features,
                         const report *to) {
    if (list->headless && list->values.words && list->values.rows == features->rows + 1) {
        return REFUSE(to,
                      "there are %zu %s for %zu rows of features; if the first, '%.40s', is a "
                      "header, as pandas writes one, change it to 'label'",
                      list->values.rows, what, features->rows, list->values.words[0]);
    }
    if (features->from_text && list->values.rows + 1 == features->rows) {
        return REFUSE(to,
                      "there are %zu %s for %zu rows of features; give one for each row, or if "
                      "the features' first line is a header of numbers, change it to words",
                      list->values.rows, what, features->rows);
    }
    return list->values.rows == features->rows ||
           REFUSE(to, "there are %zu %s for %zu rows of features; give one for each row",
                  list->values.rows, what, features->rows);
}

static report about(const source_list *list, const report *to) {
    return (report){list->place ? list->place : to->path, to->problem, to->notes};
}

static bool match_rows(source_list *list, const char *what, const array *features,
                       const report *to) {
    return check_last_word(list, to) &&
           row_ids_match(&list->feature_ids, &list->ids, &list->values, to) &&
           check_length(list, what, features, to);
}

static bool read_classes(const dataset_request *request, source *parts, dataset *data,
                         const report *to) {
    report own = about(&parts->labels, to);
    array *labels = &parts->labels.values;
    return (parts->features.from_text ||
            put_samples_first(&parts->features, &parts->axes, labels->rows, to)) &&
           match_rows(&parts->labels, "labels", &parts->features, &own) &&
           (request->features || drop_copied_labels(parts, to)) &&
           categories_of_labels(labels, request->classes, &data->classes, &own);
}

static bool read_groups(source *parts, dataset *data, const report *to) {
    report own = about(&parts->groups, to);
    return match_rows(&parts->groups, "groups", &parts->features, &own) &&
           categories_of_groups(&parts->groups.values, &data->groups, &own);
}

static bool keep_features(array *features, const dataset *data, const report *to) {
    if (data->rows == features->rows) {
        return true;
    }
    array kept = {
        .rows = data->rows, .columns = features->columns, .holds_floats = features->holds_floats};
    if (!array_allocate_numbers(&kept, to)) {
        return false;
    }
    size_t bytes = kept.columns * array_type(&kept).size;
    for (size_t row = 0; row < kept.rows; row++) {
        memcpy((char *)kept.numbers + row * bytes,
               (const char *)features->numbers + (data->file_rows[row] - 1) * bytes, bytes);
    }
    array_free(features);
    *features = kept;
    return true;
}

static bool keep_chosen_rows(array *features, dataset *data, const report *to) {
    if (!GROW(data->file_rows, features->rows)) {
        return NO_MEMORY(to);
    }
    int *classes = data->classes.of_row;
    int *groups = data->groups.of_row;
    size_t kept = 0;
    for (size_t row = 0; row < features->rows; row++) {
        if (classes[row] >= 0) {
            if (groups) {
                groups[kept] = groups[row];
            }
            classes[kept] = classes[row];
            data->file_rows[kept++] = row + 1;
        }
    }
    data->rows = kept;
    return keep_features(features, data, to) &&
           (!groups || categories_prune(&data->groups, data->rows, to));
}

bool dataset_read(const dataset_request *request, dataset *data, read_problem *problem) {
    *data = (dataset){0};
    report to = {request->path, problem, data->notes};
    source parts;
    bool done = source_read(request, true, &parts, &to) &&
                check_finite(&parts.features, request->threads, &to) &&
                drop_loose_headers(&parts, &to) && read_classes(request, &parts, data, &to) &&
                (!request->groups || read_groups(&parts, data, &to)) &&
                keep_chosen_rows(&parts.features, data, &to);
    if (done) {
        data->columns = parts.features.columns;
        data->values = parts.features.holds_floats ? NULL : parts.features.numbers;
        data->floats = parts.features.holds_floats ? parts.features.floats : NULL;
        data->mapped = parts.features.mapped;
        data->column_names = parts.column_names;
        parts.features.numbers = NULL;
        parts.features.mapped = 0;
        parts.column_names = NULL;
    } else {
        dataset_free(data);
    }
    source_free(&parts);
    return done;
}

void dataset_free(dataset *data) {
    void *numbers = data->floats ? (void *)data->floats : data->values;
    array_free(&(array){.numbers = numbers, .mapped = data->mapped});
    categories_free(&data->classes);
    categories_free(&data->groups);
    words_free(data->column_names, data->columns);
    free(data->file_rows);
    *data = (dataset){0};
}

bool visit_matrices(const char *path, void (*visit)(const char *name, void *user), void *user,
                    read_problem *problem) {
    report to = {path, problem, NULL};
    container file;
    bool done = format_open(&file, &to);
    size_t count = 0;
    for (size_t i = 0; done && i < file.count; i++) {
        const array_entry *entry = &file.entries[i];
        if (entry->is_numbers && entry->rows > 1 && entry->columns > 1) {
            count++;
            if (visit) {
                visit(entry->name, user);
            }
        }
    }
    container_close(&file);
    return done &&
           (count > 0 || REFUSE(&to, "it holds no named matrices; save the layers as arrays "
                                     "in NPZ, MAT or HDF5, or give a file for each"));
}

bool read_number_list(const char *path, double **numbers, size_t *count, read_problem *problem) {
    report to = {path, problem, NULL};
    source parts;
    const array *found = &parts.features;
    bool done = source_read(&(dataset_request){.path = path}, false, &parts, &to) &&
                check_finite(found, 1, &to) &&
                (found->rows == 1 || found->columns == 1 ||
                 REFUSE(&to, "this is a %zu x %zu matrix; give one row or one column of numbers",
                        found->rows, found->columns));
    if (done) {
        *count = found->rows * found->columns;
        *numbers = calloc(*count, sizeof(double));
        done = *numbers || NO_MEMORY(&to);
    }
    if (done) {
        memcpy(*numbers, found->numbers, *count * sizeof(double));
    }
    source_free(&parts);
    return done;
}
