/* Which columns are numbers, and whether the decimal mark is the point or the comma. */
#include "table.h"

#include <string.h>

static const char MARKS[] = ".,";

/* What a column's cells are under one mark. */
typedef struct {
    bool has_word, has_decimals, has_bare_groups, has_full_groups;
    field example; /* of a bare group, as 1,234 */
    size_t line;
} reading;

static void note_cell(field cell, char mark, size_t line, reading *seen) {
    double value;
    cell_kind kind = seen->has_word ? CELL_WORD : read_cell(cell, mark, &value);
    bool has_mark = kind != CELL_GAP && memchr(cell.start, mark, (size_t)(cell.end - cell.start));
    seen->has_word = kind >= CELL_LONG;
    seen->has_decimals |= has_mark;
    seen->has_full_groups |= kind == CELL_GROUPED && has_mark;
    if (kind == CELL_GROUPED && !has_mark && !seen->has_bare_groups) {
        seen->has_bare_groups = true;
        seen->example = cell;
        seen->line = line;
    }
}

/* A lone 1,234 among decimals is more likely a slip than a thousand. */
static bool holds_numbers(const reading *seen) {
    return !seen->has_word &&
           !(seen->has_bare_groups && seen->has_decimals && !seen->has_full_groups);
}

/* A column that is numbers under just one mark shows the file's. Returns a reading that is in doubt
 * for want of such a column, or null. Points are only doubted between semicolons. */
static const reading *choose_mark(text_table *table, reading (*seen)[2]) {
    size_t votes[2] = {0};
    const reading *doubt = NULL;
    for (size_t j = 0; j < table->width; j++) {
        bool fits[] = {holds_numbers(&seen[j][0]), holds_numbers(&seen[j][1])};
        votes[fits[1]] += fits[0] != fits[1];
        for (int i = 0; fits[0] && fits[1] && i <= (table->reader.separator == ';'); i++) {
            doubt = !doubt && seen[j][i].has_bare_groups ? &seen[j][i] : doubt;
        }
    }
    char chosen = table->file->settings.decimal_mark;
    table->mark = (char)(chosen ? chosen : MARKS[votes[1] > votes[0]]);
    return chosen || !votes[0] != !votes[1] ? NULL : doubt;
}

void survey_columns(text_table *table, bool is_whole) {
    record_reader *reader = &table->reader;
    reading(*seen)[2] = jp_take_zeros(&table->file->scope, table->width, sizeof *seen);
    reader->next = table->body;
    for (size_t row = 0; (is_whole || is_in_sample(reader, table->body, row)) && next_row(table);
         row++) {
        for (size_t j = 0; j < 2 * table->width; j++) {
            note_cell(reader->fields[j / 2], MARKS[j % 2], reader->start.line, &seen[j / 2][j % 2]);
        }
    }
    const reading *doubt = choose_mark(table, seen);
    if (doubt && is_whole) {
        REFUSE(table->file,
               "'%.*s' on line %zu could have a decimal mark or a thousands separator; give "
               "--decimal point or comma",
               (int)(doubt->example.end - doubt->example.start), doubt->example.start, doubt->line);
    }
    table->number_count = table->word_count = 0;
    for (size_t j = 0; j < table->width; j++) {
        const reading *own = &seen[j][table->mark == ','];
        bool is_text = !holds_numbers(own);
        table->columns[j] =
            (text_column){is_text, own->has_bare_groups || own->has_full_groups,
                          .slot = is_text ? table->word_count++ : table->number_count++};
    }
    JP_DROP(table->file, seen);
    table->is_in_doubt = doubt != NULL;
}
