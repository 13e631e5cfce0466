#include "plain_rows.h"

#include "digits.h"
#include "number.h"

typedef char sixteen __attribute__((vector_size(16)));

/* Fields are found a block ahead, so that the processor can convert several numbers at once. */
typedef struct {
    const char *block, *limit;
    uint64_t ends; /* a bit for each separator or line feed that is left in the block */
    char separator;
} field_finder;

static inline uint64_t find_ends(const char *block, char separator) {
    uint64_t ends = 0;
    for (size_t i = 0; i < RECORD_PADDING; i += sizeof(sixteen)) {
        sixteen text;
        memcpy(&text, block + i, sizeof text);
        sixteen found = (sixteen)((text == separator) | (text == '\n'));
        uint64_t halves[2];
        memcpy(halves, &found, sizeof halves);
        for (size_t half = 0; half < 2; half++) {
            uint64_t top_bits = le64toh(halves[half]) & (0x80 * EACH_BYTE);
            ends |= top_bits * 0x0002040810204081 >> 56 << (i + 8 * half);
        }
    }
    return ends;
}

/* Null if the buffer ends first. */
static inline const char *next_end(field_finder *finder) {
    while (!finder->ends) {
        if (finder->limit - finder->block <= RECORD_PADDING) {
            return NULL;
        }
        finder->block += RECORD_PADDING;
        finder->ends = find_ends(finder->block, finder->separator);
    }
    const char *end = finder->block + __builtin_ctzll(finder->ends);
    finder->ends &= finder->ends - 1;
    return end;
}

typedef struct {
    const char *start, *end;
} field;

static inline field unwrap(field cell) {
    while (cell.start < cell.end && *cell.start == ' ') {
        cell.start++;
    }
    bool is_quoted = *cell.start == '"' && cell.end - cell.start > 1 && cell.end[-1] == '"';
    return is_quoted ? (field){cell.start + 1, cell.end - 1} : cell;
}

static bool read_other_number(field cell, plain_run *run, double *value) {
    cell = unwrap(cell);
    if (digits_read_short(cell.start, cell.end, run->mark, value, &run->has_mark)) {
        return true;
    }
    if (scan_number(cell.start, run->mark, value) != cell.end) {
        return false;
    }
    run->has_mark = run->has_mark || memchr(cell.start, run->mark, (size_t)(cell.end - cell.start));
    return true;
}

/* With nothing to trim or unquote, and unlike the start of a comment or a blank row. */
static inline bool is_plain_word(field cell) {
    if (cell.start == cell.end || cell.end[-1] == ' ') {
        return false;
    }
    char first = *cell.start;
    bool plain = first != ' ' && first != '#' && first != ',' && first != ';';
    for (const char *at = cell.start; plain && at < cell.end; at++) {
        plain = (unsigned char)*at >= ' ' && *at != '"';
    }
    return plain;
}

static bool is_plain_text(field cell) {
    size_t length = (size_t)(cell.end - cell.start);
    double value;
    return is_plain_word(cell) && scan_number(cell.start, '.', &value) != cell.end &&
           scan_number(cell.start, ',', &value) != cell.end &&
           !parse_truth(cell.start, length, &value);
}

static bool holds_no_number(field cell, cell_kind kind, char separator) {
    return cell.start == cell.end ? separator != RUNS_OF_SPACES
                                  : kind == CELL_TEXT && is_plain_text(unwrap(cell));
}

/* Returns the start of the next line, or null if this one is not plain. */
static inline const char *read_row(plain_run *run, field_finder *finder, field *words) {
    const table *file = run->file;
    const char *at = run->at;
    double *values = file->cells.numbers + run->row * file->cells.columns;
    const cell_kind *kinds = run->kinds;
    const char mark = run->mark;
    bool has_mark = false;
    for (size_t column = 0, last = file->width - 1; column <= last; column++) {
        field cell = {at, next_end(finder)};
        if (!cell.end || (*cell.end == '\n') != (column == last)) {
            return NULL;
        }
        at = cell.end + 1;
        if (column == last && cell.end > cell.start && cell.end[-1] == '\r') {
            cell.end--;
        }
        bool is_plain;
        if (__builtin_expect(kinds[column] == CELL_NUMBER, true)) {
            is_plain = digits_read_short(cell.start, cell.end, mark, values, &has_mark) ||
                       read_other_number(cell, run, values);
            values++;
        } else if (kinds[column] == CELL_WORD) {
            cell = unwrap(cell);
            is_plain = is_plain_word(cell);
            for (size_t i = 0; i < WORD_COLUMNS; i++) {
                words[i] = file->word_columns[i] == column ? cell : words[i];
            }
        } else {
            is_plain = holds_no_number(cell, kinds[column], finder->separator);
            *values++ = 0;
        }
        if (!is_plain) {
            return NULL;
        }
    }
    run->has_mark |= has_mark;
    return at;
}

static inline bool keep_words(const plain_run *run, const field *words, const char *next) {
    for (size_t i = 0; i < WORD_COLUMNS; i++) {
        size_t length = (size_t)(words[i].end - words[i].start);
        if (words[i].start && !word_column_add(&run->words[i], words[i].start, length, run->line)) {
            return false;
        }
        if (run->ids[i].count) {
            const char *end = next - 1 - (next[-2] == '\r');
            record line = {(char *)run->at, (size_t)(end - run->at), run->line, false};
            if (!row_ids_add(&run->ids[i], &line, run->file->separator)) {
                return false;
            }
        }
    }
    return true;
}

FOR_EACH_PROCESSOR bool read_plain_rows(plain_run *run) {
    const table *file = run->file;
    field_finder finder = {run->at, file->stream.buffer + file->stream.end,
                           find_ends(run->at, file->separator), file->separator};
    field words[WORD_COLUMNS] = {0};
    for (; run->row < run->end_row; run->row++, run->line++) {
        const char *next = read_row(run, &finder, words);
        if (!next) {
            break;
        }
        if (!keep_words(run, words, next)) {
            return false;
        }
        run->at = next;
    }
    return true;
}
