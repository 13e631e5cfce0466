/* Reading a table's rows, a block of the file at a time. */
#include "number.h"
#include "plain_rows.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_TO_SHARE = 1 << 17, BYTES_A_THREAD = 1 << 19 };

static const double ROOM_TO_SPARE = 1.2; /* later rows may be shorter */

typedef struct {
    table *file;
    const report *to;
    size_t capacity;
    int threads;
    size_t last_run;    /* bytes of plain rows; threads would be wasted where runs are short */
    size_t least_width; /* nameless columns at the end may be left off */
    cell_kind *kinds;
    size_t *others; /* for each column, how many cells were not numbers */
    /* Where commas do not separate fields they may be decimal marks, or may group thousands. */
    example comma;
    bool comma_is_decimal, has_point;
} row_reader;

static bool is_word(const row_reader *reader, size_t column) {
    return reader->kinds[column] == CELL_WORD;
}

static char decimal_mark(const row_reader *reader) {
    return reader->comma_is_decimal && reader->file->separator != ',' ? ',' : '.';
}

static bool remember(example *first, const char *text, size_t line, const report *to) {
    if (first->line) {
        return true;
    }
    *first = (example){line, jampa_clean_word(text)};
    return first->text || NO_MEMORY(to);
}

static bool could_group_thousands(const char *text) {
    text += *text == '-' || *text == '+';
    size_t before = strcspn(text, ",");
    return *text != '0' && before >= 1 && before <= 3 && strlen(text + before + 1) == 3;
}

static bool take_odd_cell(row_reader *reader, const char *text, size_t column, size_t line,
                          double *value) {
    table *file = reader->file;
    if (parse_number(text, '.', value)) {
        reader->has_point |= strchr(text, '.') != NULL;
        return true;
    }
    if (parse_number(text, ',', value)) {
        reader->comma_is_decimal |= !could_group_thousands(text);
        return remember(&reader->comma, text, line, reader->to);
    }
    if (parse_truth(text, strlen(text), value)) {
        return true;
    }
    reader->others[column]++;
    column_summary *summary = &file->summaries[column];
    return remember(jampa_means_missing(text) ? &summary->missing : &summary->text, text, line,
                    reader->to);
}

static bool take_word(row_reader *reader, const char *text, size_t column, size_t line) {
    for (size_t i = 0; i < WORD_COLUMNS; i++) {
        if (reader->file->word_columns[i] == column &&
            !word_column_add(&reader->file->words[i], text, strlen(text), line)) {
            return NO_MEMORY(reader->to);
        }
    }
    return true;
}

/* The common case: a number and its separator. Returns false, and stays, at anything else. */
static inline bool take_plain_number(char **at, char separator, char mark, double *value) {
    char *start = *at;
    while (*start == ' ') {
        start++;
    }
    bool quoted = *start == '"';
    const char *stop = scan_number(start + quoted, mark, value);
    if (!stop || (quoted && *stop++ != '"') || (*stop != separator && *stop)) {
        return false;
    }
    char *next = start + (stop - start) + (*stop != '\0');
    while (separator == RUNS_OF_SPACES && (*next == ' ' || *next == '\t')) {
        next++;
    }
    *at = *stop && (separator != RUNS_OF_SPACES || *next) ? next : NULL;
    return true;
}

static bool is_fraction(const char *number) {
    while (*number == ' ' || *number == '"') {
        number++;
    }
    number += *number == '-' || *number == '+';
    while (*number >= '0' && *number <= '9') {
        number++;
    }
    return *number == '.';
}

static size_t count_filled_fields(char *at, char separator, size_t before) {
    size_t count = before;
    for (size_t position = before + 1; at; position++) {
        count = *field_next(&at, separator) ? position : count;
    }
    return count;
}

static bool refuse_ragged(const row_reader *reader, const record *line, size_t count) {
    const table *file = reader->file;
    const char *advice =
        line->unfinished && count < file->width ? "the file looks truncated"
        : count > file->width && file->cells.rows <= 1
            ? "delete any title above the header, or give every row the same columns"
            : "give every row the same columns";
    return REFUSE(reader->to, "line %zu is ragged: it has %zu field%s, and line %zu has %zu; %s",
                  line->line, count, count == 1 ? "" : "s",
                  file->sample[file->first_data].line < line->line
                      ? file->sample[file->first_data].line
                      : file->header_line,
                  file->width, advice);
}

static bool take_cells(row_reader *reader, const record *line, double *values) {
    table *file = reader->file;
    char *at = line->text;
    char mark = decimal_mark(reader);
    for (size_t column = 0; column < file->width; column++) {
        if (!at && column < reader->least_width) {
            return refuse_ragged(reader, line, column);
        }
        const char *start = at;
        if (at && !is_word(reader, column) &&
            take_plain_number(&at, file->separator, mark, values)) {
            values++;
            reader->has_point = reader->has_point || (mark == '.' && is_fraction(start));
            continue;
        }
        const char *text = at ? field_next(&at, file->separator) : "";
        if (!(is_word(reader, column)
                  ? take_word(reader, text, column, line->line)
                  : take_odd_cell(reader, text, column, line->line, values++))) {
            return false;
        }
    }
    size_t count = count_filled_fields(at, file->separator, file->width);
    return count == file->width || refuse_ragged(reader, line, count);
}

static bool reserve(row_reader *reader, size_t rows) {
    table *file = reader->file;
    bool done = GROW(file->cells.numbers, rows * file->cells.columns);
    for (size_t i = 0; done && i < WORD_COLUMNS; i++) {
        done = file->word_columns[i] == NO_COLUMN || word_column_reserve(&file->words[i], rows);
    }
    reader->capacity = done ? rows : reader->capacity;
    return done;
}

/* A block that need not move again keeps its huge pages, and its unused part takes no memory. */
static bool make_room(row_reader *reader) {
    size_t rows = reader->capacity;
    double progress = records_progress(&reader->file->stream);
    bool can_forecast = rows > 2 * (size_t)SAMPLED_RECORDS && progress > 0 && progress < 1;
    size_t forecast = can_forecast ? (size_t)((double)rows / progress * ROOM_TO_SPARE) : 0;
    return (forecast > rows && reserve(reader, forecast)) || reserve(reader, rows + rows / 2 + 4) ||
           NO_MEMORY(reader->to);
}

static bool take_row(row_reader *reader, const record *line) {
    table *file = reader->file;
    array *cells = &file->cells;
    /* A label may start with #, so such a line is a comment only if labels do not come first. */
    if (line->text[0] == '#' && (line->text[1] == ' ' || !line->text[1]) && !is_word(reader, 0)) {
        return true;
    }
    for (size_t i = 0; i < WORD_COLUMNS; i++) {
        if (file->ids[i].count && !row_ids_add(&file->ids[i], line, file->separator)) {
            return NO_MEMORY(reader->to);
        }
    }
    if ((cells->rows == reader->capacity && !make_room(reader)) ||
        !take_cells(reader, line, cells->numbers + cells->rows * cells->columns)) {
        return false;
    }
    cells->rows++;
    file->unfinished = line->unfinished;
    return true;
}

static bool take_rows_alike(row_reader *reader) {
    table *file = reader->file;
    size_t before = file->cells.rows;
    for (size_t column = 0; column < file->width; column++) {
        if (!is_word(reader, column)) {
            reader->kinds[column] = reader->others[column] < before     ? CELL_NUMBER
                                    : file->summaries[column].text.line ? CELL_TEXT
                                                                        : CELL_BLANK;
        }
    }
    record_stream *stream = &file->stream;
    plain_run run = {.file = file,
                     .kinds = reader->kinds,
                     .mark = decimal_mark(reader),
                     .at = stream->buffer + stream->start,
                     .row = before,
                     .line = stream->line,
                     .end_row = reader->capacity,
                     .words = file->words,
                     .ids = file->ids};
    bool is_shared = reader->threads > 1 && reader->last_run >= BYTES_TO_SHARE &&
                     stream->end - stream->start >= BYTES_TO_SHARE;
    if (!(is_shared ? share_plain_rows(&run, reader->threads) : read_plain_rows(&run))) {
        return NO_MEMORY(reader->to);
    }
    reader->last_run = (size_t)(run.at - stream->buffer) - stream->start;
    stream->start += reader->last_run;
    stream->line = run.line;
    file->cells.rows = run.row;
    reader->has_point |= run.has_mark && run.mark == '.';
    for (size_t column = 0; file->cells.rows > before && column < file->width; column++) {
        bool is_other = reader->kinds[column] == CELL_TEXT || reader->kinds[column] == CELL_BLANK;
        reader->others[column] += is_other ? file->cells.rows - before : 0;
    }
    return true;
}

static bool take_rows(row_reader *reader) {
    table *file = reader->file;
    for (size_t i = file->first_data; i < file->sampled; i++) {
        if (!take_row(reader, &file->sample[i])) {
            return false;
        }
    }
    for (record line; records_next(&file->stream, &line, reader->to);) {
        if (!line.text) {
            return file->cells.rows > 0 || REFUSE(reader->to, "there is a header but no data rows");
        }
        if (!take_row(reader, &line) || !take_rows_alike(reader)) {
            break;
        }
    }
    return false;
}

static bool check_commas(const row_reader *reader) {
    return !reader->comma.line || (reader->comma_is_decimal && !reader->has_point) ||
           REFUSE(reader->to,
                  "the comma in '%.40s' on line %zu could be a decimal mark or could group "
                  "thousands; save all numbers with a decimal point and no grouping",
                  reader->comma.text, reader->comma.line);
}

static void count_numbers(const row_reader *reader) {
    table *file = reader->file;
    for (size_t column = 0; column < file->width; column++) {
        file->summaries[column].numbers = file->cells.rows - reader->others[column];
    }
}

bool table_read_rows(table *file, int threads, const report *to) {
    row_reader reader = {.file = file,
                         .to = to,
                         .least_width = file->width,
                         .kinds = calloc(file->width, sizeof(cell_kind)),
                         .others = calloc(file->width, sizeof(size_t))};
    bool has_ids = file->ids[0].count || file->ids[1].count;
    reader.threads = has_ids ? 1 : reading_threads(threads, file->stream.size);
    if (reader.threads > 1) {
        file->stream.least_capacity = (size_t)reader.threads * BYTES_A_THREAD;
    }
    file->summaries = calloc(file->width, sizeof *file->summaries);
    file->cells = (array){.columns = file->width, .from_text = true};
    bool done = (reader.kinds && reader.others && file->summaries) || NO_MEMORY(to);
    for (size_t i = 0; done && i < WORD_COLUMNS; i++) {
        if (file->word_columns[i] != NO_COLUMN) {
            file->cells.columns -= !is_word(&reader, file->word_columns[i]);
            reader.kinds[file->word_columns[i]] = CELL_WORD;
        }
    }
    while (file->names && reader.least_width > 1 && !*file->names[reader.least_width - 1]) {
        reader.least_width--;
    }
    if (done) {
        done = take_rows(&reader) && check_commas(&reader);
        count_numbers(&reader);
    }
    free(reader.comma.text);
    free(reader.kinds);
    free(reader.others);
    return done;
}
