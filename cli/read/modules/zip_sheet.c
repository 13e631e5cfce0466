#include "zip_sheet.h"

#include "../text/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14, MOST_CELLS = 1 << 28 }; /* Excel's; ours */

typedef struct {
    size_t row, column; /* from 1 */
} address;

typedef struct {
    address top, bottom;
} range;

typedef struct {
    address at;
    size_t text; /* its place in the sheet's */
} cell;

typedef struct {
    const workbook *book;
    text_buffer text; /* each cell as CSV would have it, ending with a zero */
    cell *cells;
    size_t count, numbers;
    address size, at;
    range *merged;
    size_t merged_count;
    address uncalculated;
    /* Of the current cell: */
    char type; /* 'n' for a number, 's' for a shared string, 'b' for a boolean, or another */
    bool is_date, has_formula;
    text_buffer value;
} sheet;

/* As in "AB12". What is not given stays as it was. */
static const char *read_address(const char *text, address *at) {
    size_t column = 0;
    for (; *text >= 'A' && *text <= 'Z' && column <= MOST_COLUMNS; text++) {
        column = 26 * column + (size_t)(*text - 'A' + 1);
    }
    char *end;
    size_t row = strtoul(text, &end, 10);
    *at = (address){row ? row : at->row, column ? column : at->column};
    return end + (*end == ':');
}

static void start_element(void *user, const char *name, const char **attributes) {
    sheet *own = user;
    if (strcmp(name, "c") == 0) {
        own->at.column++;
        (void)read_address(xml_attribute(attributes, "r"), &own->at);
        const char *type = xml_attribute(attributes, "t");
        own->type = (char)(!type[0] ? 'n' : type[1] ? '?' : type[0]);
        size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
        own->is_date = style < own->book->style_count && own->book->is_date[style];
        own->has_formula = false;
        own->value.size = 0;
    } else if (strcmp(name, "row") == 0) {
        own->at = (address){own->at.row + 1, 0};
        (void)read_address(xml_attribute(attributes, "r"), &own->at);
    } else if (strcmp(name, "mergeCell") == 0) {
        range span = {0};
        (void)read_address(read_address(xml_attribute(attributes, "ref"), &span.top), &span.bottom);
        JP_PUSH(own->book->file, own->merged, own->merged_count, span);
    }
    own->has_formula |= strcmp(name, "f") == 0;
}

/* A date is stored as days since the end of 1899, and must not pass for a measurement. */
static const char *spell_date(const sheet *own, char text[static 32]) {
    double days = 0;
    (void)scan_number(own->value.bytes, '.', &days);
    days = fabs(days) < 1e6 ? days + (own->book->counts_from_1904 ? 1462 : 0) : 0;
    time_t seconds = (time_t)round((days - 25569) * 86400);
    struct tm parts;
    const char *format = days == floor(days) ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S";
    return gmtime_r(&seconds, &parts) && strftime(text, 32, format, &parts) ? text : "date";
}

static void append_quoted(data_file *file, text_buffer *text, const char *word) {
    text_append(file, text, "\"", 1);
    for (size_t plain; *word; word += plain + (word[plain] != '\0')) {
        plain = strcspn(word, "\"\r\n");
        text_append(file, text, word, plain);
        const char *stand_in = word[plain] == '"' ? "\"\"" : word[plain] ? " " : "";
        text_append(file, text, stand_in, strlen(stand_in));
    }
    text_append(file, text, "\"", 1);
}

static void end_cell(sheet *own) {
    data_file *file = own->book->file;
    bool is_number = own->type == 'n';
    if (!own->value.size) {
        own->uncalculated = own->has_formula && is_number ? own->at : own->uncalculated;
        return;
    }
    const char *word = own->value.bytes;
    char date[32];
    memset(own->value.bytes + own->value.size, 0, NUMBER_PADDING + 1);
    if (own->type == 's') {
        size_t index = strtoul(word, NULL, 10);
        word = index < own->book->string_count ? own->book->strings[index] : NULL;
    } else if (own->type == 'b') {
        word = *word == '1' ? "TRUE" : "FALSE";
    } else if (is_number && own->is_date) {
        word = spell_date(own, date);
    } else if (is_number && own->value.size > 4 && word[own->value.size - 4] == '.' &&
               !strpbrk(word, "eE")) {
        own->value.bytes[own->value.size] = '0'; /* so that 1.234 cannot pass for a thousand */
    }
    if (!word || own->at.row - 1 >= MOST_ROWS || own->at.column - 1 >= MOST_COLUMNS) {
        refuse_workbook(file);
    } else if (*word) {
        JP_PUSH(file, own->cells, own->count, (cell){own->at, own->text.size});
        own->numbers += is_number && !own->is_date;
        own->size.row = own->at.row > own->size.row ? own->at.row : own->size.row;
        own->size.column = own->at.column > own->size.column ? own->at.column : own->size.column;
        append_quoted(file, &own->text, word);
        text_append(file, &own->text, "", 1);
    }
}

static void end_element(void *user, const char *name, const char *text) {
    sheet *own = user;
    if (strcmp(name, "v") == 0 || strcmp(name, "t") == 0) {
        text_append(own->book->file, &own->value, text, strlen(text));
    } else if (strcmp(name, "c") == 0) {
        end_cell(own);
    }
}

/* A cell that is merged with those below it holds for all of their rows. */
static void fill_grid(const sheet *own, const char **grid) {
    size_t width = own->size.column;
    for (size_t i = 0; i < own->count; i++) {
        address at = own->cells[i].at;
        grid[(at.row - 1) * width + at.column - 1] = own->text.bytes + own->cells[i].text;
    }
    for (size_t i = 0; i < own->merged_count; i++) {
        address top = own->merged[i].top;
        for (size_t row = top.row;
             row > 0 && top.column - 1 < width && row < own->size.row &&
             row < own->merged[i].bottom.row && !grid[row * width + top.column - 1];
             row++) {
            grid[row * width + top.column - 1] = grid[(row - 1) * width + top.column - 1];
        }
    }
}

static void write_csv(const sheet *own, text_buffer *csv) {
    data_file *file = own->book->file;
    size_t width = own->size.column, count = own->size.row * width;
    if (own->uncalculated.row) {
        REFUSE(file,
               "a formula in row %zu was never calculated; open the workbook in a "
               "spreadsheet, and save it",
               own->uncalculated.row);
    }
    if (count > MOST_CELLS) {
        REFUSE(file, "the sheet spans %zu x %zu cells; delete any that lie far from the table",
               own->size.row, width);
    }
    const char **grid = JP_TAKE(file, count, const char *);
    fill_grid(own, grid);
    text_append(file, csv, "", 0);
    for (size_t start = 0; start < count; start += width) {
        size_t filled = 0;
        for (size_t j = 0; j < width; j++) {
            filled += grid[start + j] != NULL;
        }
        for (size_t j = 0; filled && j < width; j++) {
            const char *text = grid[start + j] ? grid[start + j] : "";
            text_append(file, csv, text, strlen(text));
            text_append(file, csv, ",", j + 1 < width);
        }
        text_append(file, csv, "\n", 1);
    }
    JP_DROP(file, grid);
}

size_t read_sheet(const workbook *book, const char *member, text_buffer *csv) {
    sheet own = {.book = book};
    visit_xml(book->file, member, (xml_visitor){start_element, end_element, &own});
    if (csv) {
        write_csv(&own, csv);
    }
    JP_DROP(book->file, own.text.bytes);
    JP_DROP(book->file, own.cells);
    return own.numbers;
}
