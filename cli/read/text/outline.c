/* What the first lines say about a table: its separator, its title and its width. */
#include "table.h"

#include <string.h>
#include <strings.h>

typedef struct {
    place start, after;
    size_t count, extent, filled, words;
    bool names_labels;
} summary;

static size_t count_unquoted(const char *at, const char *end, char separator) {
    size_t count = 0;
    for (bool quoted = false; at < end; at++) {
        quoted ^= *at == '"';
        count += !quoted && *at == separator;
    }
    return count;
}

/* The separator is in most lines, and equally often. Commas come late: they may be decimal. */
static char choose_separator(const text_table *table) {
    char best = table->file->settings.is_list ? WHOLE_LINE : RUNS_OF_SPACES;
    const char *end = table->reader.end;
    size_t best_score = 0;
    for (const char *candidate = "\t;,|"; *candidate; candidate++) {
        size_t lines = 0, present = 0, steady = 0, previous = 0;
        for (const char *at = table->first.at, *next;
             at < end && lines < SAMPLED_RECORDS &&
             (lines < 3 || at - table->first.at < SAMPLED_BYTES);
             at = next) {
            next = next_line(at, end);
            if (at[strspn(at, " \r")] != '\n' && !is_comment(at)) {
                size_t count = count_unquoted(at, next, *candidate);
                lines++;
                present += count > 0;
                steady += count > 0 && count == previous;
                previous = count;
            }
        }
        if (2 * present >= lines && present + steady > best_score) {
            best = *candidate;
            best_score = present + steady;
        }
    }
    return best;
}

static summary summarise(const record_reader *reader) {
    summary line = {reader->start, reader->next, reader->count, record_extent(reader), 0, 0, false};
    for (const field *cell = reader->fields; cell < reader->fields + reader->count; cell++) {
        bool holds_word = is_word(*cell);
        line.filled += cell->start < cell->end;
        line.words += holds_word;
        line.names_labels |= holds_word && label_rank_of(*cell) > 1;
    }
    return line;
}

/* Title lines do not have the table's shape. They lie above a header: a line that names the labels
 * or has only words, and more of them than the line below. A lone word needs no header. */
static size_t count_title(const summary *lines, size_t count) {
    size_t title = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        const summary *own = &lines[i], *next = own + 1;
        bool is_header =
            (own->words == own->filled && own->words > next->words) || own->names_labels;
        const summary *row = &lines[(i + count) / 2];
        bool is_above = is_header && own->filled > 1 && 2 * own->filled > row->filled &&
                        own->extent + 1 >= row->extent && own->count <= row->count + 1;
        for (size_t k = 0; is_above && k < i; k++) {
            is_above = 2 * lines[k].filled <= own->filled || lines[k].count + 1 < own->extent ||
                       lines[k].extent > own->count ||
                       (own->names_labels &&
                        (lines[k].count < own->extent ||
                         (own->words == own->filled && lines[k].words == lines[k].filled &&
                          own->words > next->words)));
        }
        if (is_above) {
            return i;
        }
        if (title == i && (own->filled == 0 || (own->filled == 1 && own->words == 1)) &&
            lines[count - 1].count > (own->filled ? 2 : 1) && !own->names_labels) {
            title++;
        }
    }
    return title;
}

static void refuse_foreign(text_table *table) {
    const char *at = table->first.at, *end = table->reader.end;
    while (at < end && strchr("%\r\n", *at)) {
        at = next_line(at, end);
    }
    if (strncasecmp(at, "@relation", strlen("@relation")) == 0) {
        REFUSE(table->file,
               "this is an ARFF file; convert it in Python: pandas.DataFrame(scipy.io.arff."
               "loadarff(FILE)[0]).to_csv('data.csv')");
    }
    /* A time of day has a leading zero or a second colon, and a date before it has no one number.
     */
    size_t label = strspn(at, "+-.0123456789"), spaces = strspn(at + label, " \t");
    const char *pair = at + label + spaces;
    size_t index = strspn(pair, "0123456789");
    const char *after =
        pair + index + 1 + (pair[index] ? strspn(pair + index + 1, "+-.e0123456789") : 0);
    bool is_libsvm = label && label < 8 && spaces && index && pair[index] == ':' && *after == ' ' &&
                     after[1 + strspn(after + 1, "0123456789")] == ':';
    if (is_libsvm) {
        REFUSE(table->file,
               "this is a LIBSVM file; convert it in Python: X, y = sklearn.datasets."
               "load_svmlight_file(FILE); scipy.sparse.save_npz('X', X); numpy.save('y', y)");
    }
}

/* Takes the lines that the user skips, Excel's "sep=;", and the comments. */
static void pass_opening(text_table *table) {
    place *first = &table->first;
    const char *end = table->reader.end;
    for (; first->at < end; *first = (place){next_line(first->at, end), first->line + 1}) {
        if (first->line == 1 && strncasecmp(first->at, "sep=", 4) == 0 && first->at[4] &&
            strchr("\r\n", first->at[5]) && !strchr("\r\n\"", first->at[4])) {
            table->reader.separator = first->at[4];
        } else if (first->line > table->file->settings.skip && is_comment(first->at)) {
            table->comment = *first;
        } else if (first->line > table->file->settings.skip &&
                   first->at[strspn(first->at, " \t\r")] != '\n') {
            return;
        }
    }
}

void find_outline(text_table *table) {
    record_reader *reader = &table->reader;
    const read_settings *settings = &table->file->settings;
    pass_opening(table);
    refuse_foreign(table);
    reader->separator = (char)(reader->separator ? reader->separator : choose_separator(table));
    reader->next = table->first;
    summary lines[SAMPLED_RECORDS + 1] = {0};
    size_t count = 0;
    while (is_in_sample(reader, table->first, count) && next_record(reader)) {
        lines[count++] = summarise(reader);
    }
    if (count == 0) {
        REFUSE(table->file, "the file is empty, or has only comments");
    }
    size_t title = settings->skip || settings->header == HEADER_NO ? 0 : count_title(lines, count);
    const summary *first = &lines[title], *second = first + 1;
    for (size_t i = 0; i < title; i++) {
        table->title_lines += lines[i].filled > 0;
    }
    table->first = first->start;
    table->body = settings->header == HEADER_NO ? first->start : first->after;
    table->has_row_names = first->count + 1 == second->extent && settings->header != HEADER_NO &&
                           (first->words == first->count || settings->header == HEADER_YES);
    size_t shared = second->count && second->count < first->count ? second->count : first->count;
    table->width = (shared > first->extent ? shared : first->extent) + table->has_row_names;
    table->columns = JP_TAKE(table->file, table->width, text_column);
}

/* Lines of one word or phrase, after a blank one and up to the end, are remarks. */
static bool pass_footer(record_reader *reader) {
    do {
        if (record_extent(reader) > 1 ||
            (record_extent(reader) == 1 && !is_word(*reader->fields))) {
            return false;
        }
        reader->comments++;
    } while (next_record(reader));
    return true;
}

bool next_row(text_table *table) {
    record_reader *reader = &table->reader;
    size_t expected_line = reader->next.line;
    do {
        if (!next_record(reader)) {
            return false;
        }
        if (reader->count >= table->width && record_extent(reader) <= table->width) {
            return true;
        }
    } while (record_extent(reader) == 0);
    record_reader ragged = *reader;
    if (reader->start.line > expected_line && table->width > 2 && pass_footer(reader)) {
        return false;
    }
    reader = &ragged;
    bool is_cut = reader->next.at == reader->end && reader->end[-1] != '\n';
    REFUSE(table->file, "line %zu is ragged: it has %zu fields, and line %zu has %zu; %s",
           reader->start.line, reader->count, table->first.line,
           table->width - table->has_row_names,
           is_cut ? "the file looks truncated"
                  : "mend it, or give --skip for any lines above the table");
}
