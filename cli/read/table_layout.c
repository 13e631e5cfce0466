/* What the first lines say about a table: its separator, its header and its width. */
#include "loose_headers.h"
#include "number.h"
#include "table.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool keep_copy(record *line, const report *to) {
    char *copy = calloc(line->length + 1 + NUMBER_PADDING, 1);
    if (copy) {
        memcpy(copy, line->text, line->length);
    }
    line->text = copy;
    return copy || NO_MEMORY(to);
}

/* Takes Excel's "sep=;" line, and the last comment, where NumPy puts a header. */
static bool read_sample(table *file, record *comment, const report *to) {
    while (file->sampled < SAMPLED_RECORDS) {
        record line;
        if (!records_next(&file->stream, &line, to)) {
            return false;
        }
        if (!line.text) {
            break;
        }
        if (line.line == 1 && line.length == 5 && strncasecmp(line.text, "sep=", 4) == 0) {
            file->separator = line.text[4];
            continue;
        }
        record *kept = &file->sample[file->sampled];
        if (file->sampled == 0 && line.text[0] == '#') {
            kept = comment;
            free(comment->text);
        } else {
            file->sampled++;
        }
        *kept = line;
        if (!keep_copy(kept, to)) {
            return false;
        }
    }
    return file->sampled > 0 || REFUSE(to, "the file is empty, or has only comments");
}

static size_t count_unquoted(const char *text, char separator) {
    size_t count = 0;
    for (bool quoted = false; *text; text++) {
        quoted ^= *text == '"';
        count += !quoted && *text == separator;
    }
    return count;
}

/* The separator is in most lines, and equally often. Commas come late: they may be decimal. */
static char choose_separator(const table *file, char otherwise) {
    char best = otherwise;
    size_t best_score = 0;
    for (const char *candidate = "\t;,|"; *candidate; candidate++) {
        size_t present = 0;
        size_t steady = 0;
        for (size_t i = 0, previous = 0; i < file->sampled; i++) {
            size_t count = count_unquoted(file->sample[i].text, *candidate);
            present += count > 0;
            steady += count > 0 && count == previous;
            previous = count;
        }
        if (2 * present >= file->sampled && present + steady > best_score) {
            best = *candidate;
            best_score = present + steady;
        }
    }
    return best;
}

static bool is_number(const char *word) {
    double value;
    return parse_either_mark(word, &value) || parse_truth(word, strlen(word), &value);
}

static bool names_labels(const field_list *fields, const char *label_name) {
    for (size_t i = 0; i < fields->count; i++) {
        const char *word = fields->words[i];
        if (label_name ? strcasecmp(word, label_name) == 0 && !is_number(word)
                       : jampa_label_rank(word) > 0) {
            return true;
        }
    }
    return false;
}

/* pandas calls nameless columns 0, 1, 2 and so on, after a blank for its index. */
static bool counts_columns(const field_list *fields) {
    size_t first = fields->words[0][0] == '\0';
    for (size_t i = first; i < fields->count; i++) {
        char expected[24];
        (void)snprintf(expected, sizeof expected, "%zu", i - first);
        if (strcmp(fields->words[i], expected) != 0) {
            return false;
        }
    }
    return first || fields->count > 2;
}

static size_t count_numbers(const field_list *fields) {
    size_t numbers = 0;
    for (size_t i = 0; i < fields->count; i++) {
        numbers += is_number(fields->words[i]);
    }
    return numbers;
}

/* As in ",400,410,420": an index's heading, and then numbers that are whole above fractions, or
 * that take even steps. */
static bool heads_index_and_axis(const field_list *first, const field_list *second) {
    jampa_heading heading = jampa_heading_of(first->words[0]);
    if (heading == JAMPA_HEADING_PLAIN || second->count != first->count) {
        return false;
    }
    if (*first->words[0]) {
        return is_number(second->words[0]);
    }
    size_t most = first->count - 1 - (first->count > 4); /* the last may head the labels */
    size_t count = 0;
    bool above_fractions = true, even = true;
    double step = 0;
    for (double value, previous = 0;
         count < most && parse_number(first->words[count + 1], '.', &value); previous = value) {
        count++;
        above_fractions &= !strchr(first->words[count], '.') && strchr(second->words[count], '.');
        step = count == 2 ? value - previous : step;
        even &= count < 2 || is_same_step(value - previous, step);
    }
    return !strchr(second->words[0], '.') && count > 1 && (above_fractions || (even && count > 2));
}

/* The second line may give units. */
static bool is_header(const field_list *lines, const char *label_name) {
    const field_list *first = &lines[0], *second = &lines[1], *third = &lines[2];
    if (names_labels(first, label_name) ||
        (second->count > 0 && (counts_columns(first) || heads_index_and_axis(first, second)))) {
        return true;
    }
    bool has_name = false;
    for (size_t i = 0; i < first->count; i++) {
        has_name |= !jampa_means_missing(first->words[i]) &&
                    (i >= second->count || is_number(second->words[i]) ||
                     (i < third->count && is_number(third->words[i])));
    }
    bool has_index = first->words[0][0] == '\0' && first->count == 2;
    return count_numbers(first) == 0 && (has_name || has_index);
}

static size_t filled_width(const field_list *fields) {
    size_t width = fields->count;
    while (width > 1 && fields->words[width - 1][0] == '\0') {
        width--;
    }
    return width;
}

/* R leaves its row names out of the header, which is then one field short. */
static bool take_names(table *file, field_list *header, const field_list *row, const report *to) {
    size_t shift = filled_width(row) == header->count + 1;
    file->names = (char **)calloc(header->count + shift, sizeof(char *));
    if (!file->names || (shift && !(file->names[0] = strdup("")))) {
        return NO_MEMORY(to);
    }
    file->width = header->count + shift;
    file->numeric_header = count_numbers(header) > 0;
    memcpy((void *)(file->names + shift), (void *)header->words, header->count * sizeof(char *));
    header->count = 0;
    return true;
}

static bool take_comment(table *file, const record *comment, const field_list *row,
                         const report *to) {
    field_list header;
    if (!fields_split(comment->text + 1, file->separator, &header, to)) {
        return false;
    }
    bool done = true;
    if (header.count == row->count && count_numbers(&header) == 0) {
        file->header_line = comment->line;
        done = take_names(file, &header, row, to);
    }
    words_free(header.words, header.count);
    return done;
}

static bool check_no_title(const table *file, const field_list *lines, const char *label_name,
                           const report *to) {
    for (size_t i = 1; i < file->sampled && !names_labels(&lines[0], label_name); i++) {
        if (lines[i].count > 1 && names_labels(&lines[i], label_name) &&
            count_numbers(&lines[i]) == 0) {
            return REFUSE(to,
                          "line %zu looks like the header; delete the title lines above it, or "
                          "start them with #",
                          file->sample[i].line);
        }
    }
    return true;
}

static bool find_header(table *file, const record *comment, const char *label_name,
                        const report *to) {
    field_list lines[SAMPLED_RECORDS] = {0};
    bool done = true;
    for (size_t i = 0; done && i < file->sampled; i++) {
        done = fields_split(file->sample[i].text, file->separator, &lines[i], to);
    }
    done = done && lines[0].words && check_no_title(file, lines, label_name, to);
    file->header_line = file->sample[0].line;
    if (done && is_header(lines, label_name)) {
        file->first_data = 1;
        done = take_names(file, &lines[0], &lines[1], to);
    } else if (done) {
        file->width = filled_width(&lines[0]);
        done = !comment->text || take_comment(file, comment, &lines[0], to);
    }
    for (size_t i = 0; i < file->sampled; i++) {
        words_free(lines[i].words, lines[i].count);
    }
    return done;
}

bool table_open(table *file, const char *label_name, bool spaces_split, const report *to) {
    *file = (table){.word_columns = {NO_COLUMN, NO_COLUMN}};
    record comment = {0};
    bool done = records_open(&file->stream, to) && read_sample(file, &comment, to);
    if (done && !file->separator) {
        file->separator = choose_separator(file, spaces_split ? RUNS_OF_SPACES : WHOLE_LINE);
    }
    done = done && find_header(file, &comment, label_name, to);
    free(comment.text);
    return done;
}

void table_close(table *file) {
    records_close(&file->stream);
    for (size_t i = 0; i < file->sampled; i++) {
        free(file->sample[i].text);
    }
    for (size_t j = 0; file->summaries && j < file->width; j++) {
        free(file->summaries[j].missing.text);
        free(file->summaries[j].text.text);
    }
    free(file->summaries);
    words_free(file->names, file->width);
    for (size_t i = 0; i < WORD_COLUMNS; i++) {
        word_column_free(&file->words[i]);
        word_column_free(&file->ids[i].values);
    }
    array_free(&file->cells);
    *file = (table){0};
}
