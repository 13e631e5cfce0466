/* Reading a table's body: plain rows the quick way, on several threads, and others one by one. */
#include "digits.h"
#include "plain_rows.h"

#include <jampa/threads.h>
#include <math.h>
#include <string.h>

enum {
    MOST_SHARES = 32,
    SHARE_BYTES = 2 << 20,
    STRETCH_WORDS = 1 << 11,   /* on one thread; they stay in the cache until they are listed */
    SET_ASIDE_BYTES = 4 << 20, /* of the file, once they have been read */
};

typedef struct {
    uint64_t key;
    size_t slot;
    int32_t index;
} recent_word;

typedef struct {
    text_table *table;
    size_t *numbers_ahead;
    text_column **texts;
    field *words;
    size_t word_room;
    plain_run runs[MOST_SHARES];
    recent_word recent[UINT8_MAX + 1];
} progress;

/* Makes room for the rest of the file at once, at the rate so far. No row is shorter than the table
 * is wide. */
static void reserve(text_table *table, size_t more) {
    const record_reader *reader = &table->reader;
    if (table->rows + more <= table->capacity) {
        return;
    }
    double left = (double)(reader->end - reader->next.at);
    double length = table->rows > 1
                        ? (double)(reader->next.at - table->body.at) / (double)(table->rows - 1)
                        : (double)(next_line(table->body.at, reader->end) - table->body.at);
    length = length > (double)table->width ? length : (double)table->width;
    size_t expected = (size_t)(1.25 * left / length) + table->rows / 8;
    table->capacity = table->rows + (expected > more ? expected : more);
    JP_GROW(table->file, table->numbers, table->capacity * table->number_count);
    JP_GROW(table->file, table->indices, table->capacity * table->word_count);
}

static void mark_line(text_table *table, size_t line) {
    size_t count = table->mark_count;
    if (!count ||
        table->marks[count - 1].line + (table->rows - table->marks[count - 1].row) != line) {
        JP_PUSH(table->file, table->marks, table->mark_count, (line_mark){table->rows, line});
    }
}

bool store_record(text_table *table, size_t row) {
    for (size_t j = 0; j < table->width; j++) {
        text_column *column = &table->columns[j];
        field cell = table->reader.fields[j];
        size_t length = (size_t)(cell.end - cell.start);
        if (!column->is_text) {
            double *value = number_at(table, row, j);
            cell_kind kind = read_cell(cell, table->mark, value);
            if (kind == CELL_WORD || (kind == CELL_GROUPED && !column->may_group)) {
                return false;
            }
            table->has_gap |= !isfinite(*value);
            continue;
        }
        const char *text = cell.start;
        if (memchr(text, '"', length) || memchr(text, '\0', length)) {
            length = strlen(text = field_text(table->file, cell));
        }
        *index_at(table, row, j) = word_list_add(table->file, &column->words, text, length);
    }
    return true;
}

/* A label is mostly short enough to be its own key, and was seen a moment ago. */
static inline int32_t number_word(progress *work, size_t slot, field word) {
    size_t length = (size_t)(word.end - word.start);
    word_list *list = &work->texts[slot]->words;
    if (length - 1 >= sizeof(uint64_t)) {
        return word_list_add(work->table->file, list, word.start, length);
    }
    uint64_t key;
    memcpy(&key, word.start, sizeof key);
    key = first_byte_lowest(key) << (64 - 8 * length);
    recent_word *known = &work->recent[(((key >> 32) ^ key) + slot) * 0x9e3779b97f4a7c15 >> 56];
    if (known->key != key || known->slot != slot) {
        *known =
            (recent_word){key, slot, word_list_add(work->table->file, list, word.start, length)};
    }
    return known->index;
}

static void take_run(progress *work, const plain_run *run, const field *words) {
    text_table *table = work->table;
    size_t count = run->row - table->rows;
    if (count == 0) {
        return;
    }
    mark_line(table, table->reader.next.line);
    int32_t *out = table->indices + table->rows * table->word_count;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < table->word_count; j++, words++) {
            *out++ = number_word(work, j, *words);
        }
    }
    table->has_gap |= run->has_gap;
    table->rows = run->row;
    table->reader.next = (place){run->at, table->reader.next.line + count};
}

/* A byte's worth at a time, which vectorises well. */
static size_t count_lines(const char *at, const char *end) {
    enum { STRETCH = 224 };
    size_t count = 0;
    for (; end - at >= STRETCH; at += STRETCH) {
        uint8_t found = 0;
        for (size_t i = 0; i < STRETCH; i++) {
            found += at[i] == '\n';
        }
        count += found;
    }
    for (; at < end; at++) {
        count += *at == '\n';
    }
    return count;
}

static void read_share(int worker, void *runs) {
    read_plain_rows((plain_run *)runs + worker);
}

/* A share counts only if those before it were plain to their ends, since only then is it sure to
 * start outside quotes. Returns whether all were. */
static bool read_stretch(progress *work, int shares) {
    text_table *table = work->table;
    const char *at = table->reader.next.at, *end = table->reader.end, *starts[MOST_SHARES];
    size_t row = table->rows;
    for (int i = 0; i < shares; i++) {
        const char *stop = end - at > SHARE_BYTES ? next_line(at + SHARE_BYTES, end) : end;
        size_t most = (size_t)((double)(stop - at) / (double)table->width) + 1;
        size_t lines =
            shares > 1 ? count_lines(at, stop) : STRETCH_WORDS / (table->word_count + 1) + 1;
        work->runs[i] =
            (plain_run){table, work->numbers_ahead, starts[i] = at, row, 0, false, NULL};
        row = work->runs[i].end_row = row + (lines < most ? lines : most);
        at = stop;
    }
    size_t words = (row - table->rows) * table->word_count + 1;
    reserve(table, row - table->rows);
    if (words > work->word_room) {
        JP_GROW(table->file, work->words, work->word_room = words);
    }
    size_t first_row = table->rows;
    for (int i = 0; i < shares; i++) {
        work->runs[i].words = work->words + (work->runs[i].row - first_row) * table->word_count;
    }
    jampa_run_threads(shares, read_share, work->runs);
    for (int i = 0; i < shares && starts[i] == table->reader.next.at; i++) {
        take_run(work, &work->runs[i], work->words + (table->rows - first_row) * table->word_count);
    }
    return table->rows == row && row > first_row;
}

static bool read_body(progress *work) {
    text_table *table = work->table;
    record_reader *reader = &table->reader;
    const char *alone_until = reader->next.at, *kept = reader->next.at;
    while (reader->next.at < reader->end) {
        const char *at = reader->next.at;
        int shares = at < alone_until
                         ? 1
                         : file_threads(table->file, (size_t)(reader->end - at), MOST_SHARES);
        bool is_plain = read_stretch(work, shares);
        if (at >= alone_until && (!is_plain || shares == 1)) {
            size_t span = 4 * (size_t)shares * SHARE_BYTES;
            alone_until = (size_t)(reader->end - at) > span ? at + span : reader->end;
        }
        if (!is_plain && next_row(table)) {
            reserve(table, 1);
            mark_line(table, reader->start.line);
            if (!store_record(table, table->rows++)) {
                return false;
            }
        }
        if (reader->next.at - kept > SET_ASIDE_BYTES) {
            file_set_aside(table->file, kept, reader->next.at);
            kept = reader->next.at;
        }
    }
    return true;
}

bool read_rows(text_table *table) {
    progress work = {table, JP_TAKE(table->file, table->width, size_t),
                     .texts = JP_TAKE(table->file, table->word_count, text_column *)};
    table->reader.next = table->body;
    table->reader.comments = table->capacity = table->mark_count = table->rows = 0;
    mark_line(table, table->first.line);
    for (size_t j = table->width; j-- > 0;) {
        if (table->columns[j].is_text) {
            work.texts[table->columns[j].slot] = &table->columns[j];
        } else if (j + 1 < table->width) {
            work.numbers_ahead[j] = work.numbers_ahead[j + 1] + 1;
        }
    }
    table->rows = 1;
    reserve(table, 1);
    bool fits = read_body(&work);
    JP_DROP(table->file, work.words);
    return fits;
}
