/* Whether a table's first record is its header. */
#include "table.h"

#include <math.h>
#include <string.h>

enum { ROWS_TO_TELL = 8 };

/* What the record's cells are, beside the columns below them. */
typedef struct {
    size_t numbers, words_above_numbers, recurring, lone, lone_above_repeats;
    int label_rank; /* the highest among its words */
} tally;

static void judge_word(const text_table *table, size_t column, tally *seen) {
    const text_column *own = &table->columns[column];
    field cell = table->reader.fields[column];
    size_t length = (size_t)(cell.end - cell.start), singles = 0;
    bool recurs = false;
    for (size_t i = 0; !recurs && i < own->words.count; i++) {
        const char *word = own->words.words[i];
        recurs = strncmp(word, cell.start, length) == 0 && strlen(word) == length;
    }
    unsigned char *counts = recurs ? NULL : JP_TAKE(table->file, own->words.count, unsigned char);
    for (size_t row = 1; counts && row < table->rows; row++) {
        unsigned char *count = &counts[*index_at(table, row, column)];
        singles += (*count == 0) - (size_t)(*count == 1);
        *count += *count < 2;
    }
    seen->recurring += recurs;
    seen->lone += !recurs;
    seen->lone_above_repeats += !recurs && singles == 0;
}

static tally count_cells(const text_table *table, bool judges_words) {
    tally seen = {0};
    for (size_t j = 0; j < table->width; j++) {
        field cell = table->reader.fields[j];
        double value;
        if (!is_word(cell)) {
            seen.numbers += read_cell(cell, table->mark, &value) != CELL_GAP;
            continue;
        }
        int rank = label_rank_of(cell);
        seen.label_rank = rank > seen.label_rank ? rank : seen.label_rank;
        seen.words_above_numbers += !table->columns[j].is_text;
        if (table->columns[j].is_text && judges_words) {
            judge_word(table, j, &seen);
        }
    }
    return seen;
}

/* pandas leaves a blank above its index, which has no gaps or fractions of its own. */
static bool heads_index(const text_table *table) {
    const text_column *own = table->columns;
    bool heads = table->width > 1 && table->reader.fields[0].start == table->reader.fields[0].end;
    for (size_t row = 1; heads && row < table->rows; row++) {
        heads = own->is_text ? *word_at(table, row, 0)
                             : *number_at(table, row, 0) == floor(*number_at(table, row, 0));
    }
    return heads;
}

/* Numbers such as pandas' 0, 1, 2 or a spectrum's 400, 410, 420 rise in even steps. They are surely
 * names if they count from 0, or are whole above fractions. The last column may hold labels. */
static jampa_source_kind judge_numbers(const text_table *table) {
    size_t count = 0, whole_above_fractions = 0;
    double first = 0, last = 0, step = 0;
    bool is_spelled_whole = true;
    for (size_t j = 0; j < table->width; j++) {
        field cell = table->reader.fields[j];
        double value;
        if (table->columns[j].is_text || read_cell(cell, table->mark, &value) != CELL_NUMBER) {
            continue;
        }
        step = count == 1 ? value - last : step;
        if (count > 0 && !(step > 0 && fabs(value - last - step) < 1e-6 * step)) {
            if (j + 1 < table->width || count < 3) {
                return JAMPA_SOURCE_BARE_TABLE;
            }
            break;
        }
        first = count++ ? first : value;
        last = value;
        is_spelled_whole &= cell.start + strspn(cell.start, "-0123456789") >= cell.end;
        whole_above_fractions += *number_at(table, 1, j) > floor(*number_at(table, 1, j));
    }
    bool counts = count && is_spelled_whole && first == 0 && (count == 1 || step == 1);
    if ((counts && count > 2 && count == table->number_count) ||
        (is_spelled_whole && count > (counts ? 1 : 2) && 2 * whole_above_fractions > count)) {
        return JAMPA_SOURCE_TABLE;
    }
    bool is_long = table->rows >= ROWS_TO_TELL;
    return (counts && count == table->width) || (count > 2 && is_long) ? JAMPA_SOURCE_DOUBTFUL_TABLE
                                                                       : JAMPA_SOURCE_BARE_TABLE;
}

jampa_source_kind judge_first_record(text_table *table) {
    tally seen = count_cells(table, false);
    if (seen.words_above_numbers && !seen.numbers) {
        return JAMPA_SOURCE_TABLE;
    }
    seen = count_cells(table, true);
    jampa_source_kind by_numbers = table->rows > 1 ? judge_numbers(table) : JAMPA_SOURCE_BARE_TABLE;
    /* A word that recurs is a value, but a header may be repeated, and "target" may be both. */
    if (seen.recurring) {
        bool could_name = seen.words_above_numbers || (seen.label_rank > 1 && table->width > 1);
        bool surely_names = by_numbers == JAMPA_SOURCE_TABLE || heads_index(table) ||
                            (seen.recurring > 2 && !seen.numbers);
        return !could_name    ? JAMPA_SOURCE_BARE_TABLE
               : surely_names ? JAMPA_SOURCE_TABLE
                              : JAMPA_SOURCE_DOUBTFUL_TABLE;
    }
    if (seen.words_above_numbers || seen.label_rank || heads_index(table) ||
        (!seen.numbers && (seen.lone > 2 || (seen.lone_above_repeats && table->width > 1)))) {
        return JAMPA_SOURCE_TABLE;
    }
    bool is_odd = (seen.lone && !seen.numbers) ||
                  (seen.lone_above_repeats && table->rows >= ROWS_TO_TELL) ||
                  (table->width == 1 && table->columns->is_text && seen.numbers);
    return by_numbers == JAMPA_SOURCE_BARE_TABLE && is_odd ? JAMPA_SOURCE_DOUBTFUL_TABLE
                                                           : by_numbers;
}
