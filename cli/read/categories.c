#include "categories.h"

#include "number.h"
#include "records.h"
#include "spellings.h"
#include "words.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LAST_EXACT_INTEGER = 0x1p53;

/* A slip of the keyboard is rare beside the right spelling. Short labels, such as the genotypes
 * AA and Aa, often differ by case alone. */
enum { SLIP_RARITY = 5, SHORTEST_SLIP = 3, FEW_CLASSES = 10 };

typedef struct {
    double number;
    const char *word; /* null when comparing numbers */
    size_t index;
} key;

static int compare_values(const key *a, const key *b) {
    if (a->word) {
        return strcmp(a->word, b->word);
    }
    if (isnan(a->number) || isnan(b->number)) {
        return !!isnan(a->number) - !!isnan(b->number);
    }
    return (a->number > b->number) - (a->number < b->number);
}

static int compare_keys(const void *a, const void *b) {
    return compare_values(a, b);
}

static char *name_of(const key *label) {
    if (label->word) {
        return strdup(label->word);
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, label->number + 0.0);
        if (strtod(text, NULL) == label->number) {
            break;
        }
    }
    return strdup(text);
}

/* Both list the labels as they are spelled, and give each row its place in the list. */
static size_t collect_from_text(const array *labels, key *keys, int32_t *of_row) {
    for (size_t i = 0; i < labels->spelling_count; i++) {
        keys[i] = (key){.word = labels->words[i], .index = i};
    }
    memcpy(of_row, labels->spelling_of_row, labels->rows * sizeof *of_row);
    return labels->spelling_count;
}

/* Gives 0 if it fails. */
static size_t collect(const array *labels, key *keys, int32_t *of_row, const report *to) {
    spellings seen = {0};
    bool done = true;
    for (size_t row = 0; done && row < labels->rows; row++) {
        const char *word = labels->words ? labels->words[row] : NULL;
        double number = word ? 0 : labels->numbers[row];
        keys[seen.count] = (key){number, word, seen.count};
        of_row[row] = word ? spellings_add(&seen, word, strlen(word))
                           : spellings_add(&seen, &number, sizeof number);
        done = (of_row[row] != NO_SPELLING || NO_MEMORY(to)) &&
               (!(fabs(number) >= LAST_EXACT_INTEGER) ||
                REFUSE(to,
                       "the label in %s is too large to tell from its neighbours; "
                       "number the classes from 0, or save them as text",
                       array_place(labels, row).text));
    }
    size_t count = done ? seen.count : 0;
    spellings_free(&seen);
    return count;
}

/* Points the keys at clean words, which `clean` owns, or at none if they are all numbers. */
static bool clean_keys(key *keys, size_t count, char **clean) {
    bool all_numbers = true;
    for (size_t i = 0; i < count && keys[i].word; i++) {
        if (!(keys[i].word = clean[i] = word_clean(keys[i].word))) {
            return false;
        }
        all_numbers = all_numbers && parse_number(clean[i], '.', &keys[i].number) &&
                      fabs(keys[i].number) < LAST_EXACT_INTEGER;
    }
    for (size_t i = 0; all_numbers && i < count; i++) {
        keys[i].word = NULL;
    }
    return true;
}

/* Sorts the spellings, and makes one category of those that are equal once clean. */
static bool merge(key *keys, size_t count, size_t rows, categories *out) {
    char **clean = (char **)calloc(count, sizeof(char *));
    int32_t *places = calloc(count, sizeof *places);
    out->names = (char **)calloc(count, sizeof(char *));
    bool done = clean && places && out->names && clean_keys(keys, count, clean);
    if (done) {
        qsort(keys, count, sizeof *keys, compare_keys);
    }
    for (size_t i = 0; done && i < count; i++) {
        if (i == 0 || compare_values(&keys[i - 1], &keys[i]) != 0) {
            done = (out->names[out->count++] = name_of(&keys[i])) != NULL;
        }
        places[keys[i].index] = (int32_t)out->count - 1;
    }
    for (size_t row = 0; done && row < rows; row++) {
        out->of_row[row] = places[out->of_row[row]];
    }
    words_free(clean, count);
    free(places);
    return done;
}

bool categories_make(const array *labels, categories *out, const report *to) {
    size_t rows = labels->rows;
    if (rows == 0 || rows > INT_MAX) {
        return REFUSE(to, "there are %zu rows; give from 1 to %d", rows, INT_MAX);
    }
    key *keys = calloc(labels->from_text ? labels->spelling_count : rows, sizeof *keys);
    *out = (categories){0};
    bool done = (keys && GROW(out->of_row, rows)) || NO_MEMORY(to);
    if (done) {
        size_t count = labels->from_text ? collect_from_text(labels, keys, out->of_row)
                                         : collect(labels, keys, out->of_row, to);
        done = count > 0 && (merge(keys, count, rows, out) || NO_MEMORY(to));
    }
    free(keys);
    return done;
}

void categories_free(categories *sorted) {
    words_free(sorted->names, sorted->count);
    free(sorted->of_row);
    *sorted = (categories){0};
}

static row_place first_place(const categories *sorted, const array *labels, size_t category) {
    size_t row = 0;
    while (sorted->of_row[row] != (int)category) {
        row++;
    }
    return array_place(labels, row);
}

bool categories_check_present(const categories *sorted, const array *labels, const char *what,
                              const bool *asked_for, const report *to) {
    for (size_t i = 0; i < sorted->count; i++) {
        if (word_means_missing(sorted->names[i]) && !(asked_for && asked_for[i])) {
            return REFUSE(to, "missing value: the %s in %s is '%s'; fill it in, or delete the row",
                          what, first_place(sorted, labels, i).text, sorted->names[i]);
        }
    }
    return true;
}

static bool check_pair(const categories *classes, const array *labels, const size_t *sizes,
                       size_t rare, size_t common, const report *to) {
    return SLIP_RARITY * sizes[rare] > sizes[common] ||
           REFUSE(to,
                  "the label '%.40s' in %s differs from '%.40s' only in case, width or a full "
                  "stop; correct it, or name it in --classes to keep it",
                  classes->names[rare], first_place(classes, labels, rare).text,
                  classes->names[common]);
}

static bool check_spelling(const categories *classes, const array *labels, const bool *asked_for,
                           const report *to) {
    size_t *sizes = calloc(classes->count, sizeof *sizes);
    key *folded = calloc(classes->count, sizeof *folded);
    bool done = (sizes && folded) || NO_MEMORY(to);
    for (size_t i = 0; done && i < classes->count; i++) {
        folded[i] = (key){.word = word_fold(classes->names[i]), .index = i};
        done = folded[i].word || NO_MEMORY(to);
    }
    for (size_t row = 0; done && row < labels->rows; row++) {
        sizes[classes->of_row[row]]++;
    }
    if (done) {
        qsort(folded, classes->count, sizeof *folded, compare_keys);
    }
    for (size_t i = 1; done && i < classes->count; i++) {
        size_t a = folded[i - 1].index;
        size_t b = folded[i].index;
        if (compare_values(&folded[i - 1], &folded[i]) == 0 &&
            strlen(folded[i].word) >= SHORTEST_SLIP) {
            done = (asked_for[a] || check_pair(classes, labels, sizes, a, b, to)) &&
                   (asked_for[b] || check_pair(classes, labels, sizes, b, a, to));
        }
    }
    for (size_t i = 0; folded && i < classes->count; i++) {
        free((char *)folded[i].word);
    }
    free(folded);
    free(sizes);
    return done;
}

static bool check_discrete(const categories *classes, size_t rows, const report *to) {
    bool is_crowded = classes->count > FEW_CLASSES && 2 * classes->count > rows;
    for (size_t i = 0; is_crowded && i < classes->count; i++) {
        double value;
        if (parse_number(classes->names[i], '.', &value) && value != floor(value)) {
            return REFUSE(to,
                          "the labels look like measurements, with %zu values such as %s in "
                          "%zu rows; name the classes' column or array with --labels",
                          classes->count, classes->names[i], rows);
        }
    }
    return true;
}

static size_t find_class(const categories *classes, const char *name) {
    double wanted;
    double value;
    size_t same_value = classes->count;
    bool is_number = parse_number(name, '.', &wanted);
    for (size_t i = 0; i < classes->count; i++) {
        if (strcmp(classes->names[i], name) == 0) {
            return i;
        }
        if (is_number && parse_number(classes->names[i], '.', &value) && value == wanted &&
            fabs(value) < LAST_EXACT_INTEGER) {
            same_value = i;
        }
    }
    return same_value;
}

static bool refuse_unknown(const categories *classes, const char *name, const report *to) {
    name_list known = {0};
    for (size_t i = 0; i < classes->count; i++) {
        name_list_add(&known, classes->names[i]);
    }
    return REFUSE(to, "there is no class '%.60s'; the classes are %s", name, known.text);
}

/* Sets each class's new index. The name "rest" gathers the classes that are not named. */
static bool place_listed(const categories *classes, const field_list *list, int *places,
                         bool *asked_for, const report *to) {
    int rest = -1;
    for (size_t i = 0; i < list->count; i++) {
        size_t found = find_class(classes, list->words[i]);
        if (found < classes->count && !asked_for[found]) {
            asked_for[found] = true;
            places[found] = (int)i;
        } else if (found < classes->count) {
            return REFUSE(to, "--classes names '%.60s' twice", list->words[i]);
        } else if (rest < 0 && strcmp(list->words[i], "rest") == 0 &&
                   list->count <= classes->count) {
            rest = (int)i;
        } else {
            return refuse_unknown(classes, list->words[i], to);
        }
    }
    for (size_t i = 0; i < classes->count; i++) {
        places[i] = asked_for[i] ? places[i] : rest;
    }
    return true;
}

static void keep_listed(categories *classes, size_t rows, field_list *list, const int *places) {
    for (size_t row = 0; row < rows; row++) {
        classes->of_row[row] = places[classes->of_row[row]];
    }
    field_list old = {classes->count, classes->names};
    classes->count = list->count;
    classes->names = list->words;
    *list = old;
}

bool categories_choose_classes(categories *classes, const array *labels, const char *list,
                               const report *to) {
    field_list named = {0};
    int *places = calloc(classes->count, sizeof *places);
    bool *asked_for = calloc(classes->count, sizeof *asked_for);
    bool done = ((places && asked_for) || NO_MEMORY(to)) &&
                (!list || (fields_split(list, ',', &named, to) &&
                           place_listed(classes, &named, places, asked_for, to))) &&
                categories_check_present(classes, labels, "label", asked_for, to) &&
                check_discrete(classes, labels->rows, to) &&
                check_spelling(classes, labels, asked_for, to);
    if (done && list) {
        keep_listed(classes, labels->rows, &named, places);
    }
    words_free(named.words, named.count);
    free(places);
    free(asked_for);
    return done && (classes->count > 1 ||
                    REFUSE(to, "there is only one class, '%.60s'; %s", classes->names[0],
                           list ? "name two in --classes, or add ,rest"
                                : "give data with two or more, or other --labels"));
}

bool categories_prune(categories *sorted, size_t rows, const report *to) {
    int *places = calloc(sorted->count, sizeof *places);
    if (!places) {
        return NO_MEMORY(to);
    }
    for (size_t row = 0; row < rows; row++) {
        places[sorted->of_row[row]] = 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        if (places[i]) {
            sorted->names[kept] = sorted->names[i];
            places[i] = (int)kept++;
        } else {
            free(sorted->names[i]);
        }
    }
    sorted->count = kept;
    for (size_t row = 0; row < rows; row++) {
        sorted->of_row[row] = places[sorted->of_row[row]];
    }
    free(places);
    return true;
}
