/* Rows of cells, filled in by key. */
#include "commands/frame/figure.h"
#include "commands/frame/run.h"
#include "platform/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RECENT_TEXTS = 16 };

/* The row being filled follows the finished ones. */
typedef struct {
    jampa_sheet sheet;
    jp_run *run;
    size_t room;
    const char *recent[RECENT_TEXTS]; /* most texts repeat, and are then kept once */
    size_t texts;
} growing_sheet;

void jp_leave_out(jp_run *run, const char *key) {
    if (key && run->omitted_count < JAMPA_MAX_COLUMNS) {
        run->omitted[run->omitted_count++] = key;
    }
}

int jp_column_index(const jampa_sheet *sheet, const char *key) {
    /* The linker merges equal literals, so the first pass nearly always finds it. */
    for (size_t i = 0; i < sheet->width; i++) {
        if (sheet->columns[i]->key == key) {
            return (int)i;
        }
    }
    for (size_t i = 0; key && i < sheet->width; i++) {
        if (*sheet->columns[i]->key == *key && strcmp(sheet->columns[i]->key, key) == 0) {
            return (int)i;
        }
    }
    return -1;
}

jampa_cell jampa_cell_at(const jampa_sheet *sheet, size_t row, const char *key) {
    int column = jp_column_index(sheet, key);
    return column < 0 ? (jampa_cell){.number = NAN}
                      : sheet->cells[row * sheet->width + (size_t)column];
}

const char *jp_cell_text(jp_run *run, jampa_cell cell) {
    return cell.kind == JAMPA_CELL_TEXT      ? cell.text
           : cell.kind <= JAMPA_CELL_UNKNOWN ? ""
                                             : jp_format(run, "%s", jampa_cell_numeral(&cell).text);
}

static bool make_room(growing_sheet *grown, size_t rows) {
    jampa_sheet *sheet = &grown->sheet;
    if (rows > grown->room) {
        size_t room = rows > 2 * grown->room ? rows : 2 * grown->room;
        jampa_cell *cells = realloc(sheet->cells, (room * sheet->width + 1) * sizeof *cells);
        sheet->cells = cells ? cells : sheet->cells;
        jampa_row *larger = cells ? realloc(sheet->rows, room * sizeof *larger) : NULL;
        sheet->rows = larger ? larger : sheet->rows;
        grown->room = larger ? room : grown->room;
        grown->run->out_of_memory |= !larger;
        jp_prefer_huge_pages(sheet->cells, grown->room * sheet->width * sizeof *cells);
    }
    return rows <= grown->room;
}

static void clear_row(jampa_sheet *sheet) {
    for (size_t i = 0; i < sheet->width; i++) {
        sheet->cells[sheet->count * sheet->width + i] = (jampa_cell){.number = NAN};
    }
}

static void add_column(jp_run *run, jampa_sheet *sheet, const jampa_column *column) {
    bool is_wanted = !column->with || jp_arg_given(run, column->with);
    for (size_t i = 0; is_wanted && i < run->omitted_count; i++) {
        is_wanted = strcmp(run->omitted[i], column->key) != 0;
    }
    if (is_wanted && sheet->width < JAMPA_MAX_COLUMNS) {
        sheet->columns[sheet->width++] = column;
    }
}

static void add_swept_columns(jp_run *run, jampa_sheet *sheet, const jampa_column *columns) {
    for (jp_argument *each = run->arguments; each < run->arguments + run->argument_count; each++) {
        const jampa_option *option = each->declared;
        const jampa_column *own = columns;
        while (jp_is_swept(each) && own->key && strcmp(own->key, jp_option_key(option)) != 0) {
            own++;
        }
        jampa_column *added = own->key ? NULL : jp_allocate(run, 1, sizeof *added);
        if (added) {
            *added = (jampa_column){jp_option_key(option), option->help, .constant = true};
            add_column(run, sheet, added);
        }
    }
}

static jampa_sheet *new_sheet(jp_run *run, const char *name, const jampa_column *columns,
                              size_t rows) {
    growing_sheet *grown = jp_allocate(run, 1, sizeof *grown);
    const jampa_column **room = jp_allocate(run, JAMPA_MAX_COLUMNS, sizeof(jampa_column *));
    if (!grown || !room) {
        return NULL;
    }
    *grown = (growing_sheet){.sheet = {.name = name, .columns = room}, .run = run};
    if (!*name || strcmp(name, "brief") == 0) {
        add_swept_columns(run, &grown->sheet, columns);
    }
    for (; columns->key; columns++) {
        add_column(run, &grown->sheet, columns);
    }
    jampa_sheet **last = &run->report.sheets;
    while (*last) {
        last = &(*last)->next;
    }
    *last = &grown->sheet;
    if (!make_room(grown, rows + 1)) {
        return NULL;
    }
    clear_row(*last);
    return *last;
}

jampa_sheet *jp_add_sheet(jp_run *run, const char *name, const jampa_column *columns) {
    return new_sheet(run, name, columns, 1);
}

jampa_status jp_begin_rows(jp_run *run, const jampa_layout *layout) {
    run->sheet = new_sheet(run, "", layout->columns, run->request->take_rows ? 1 : run->rows);
    if (!run->sheet) {
        return JAMPA_NO_MEMORY;
    }
    run->report.layout = layout;
    for (jp_argument *each = run->arguments; each < run->arguments + run->argument_count; each++) {
        each->column = jp_column_index(run->sheet, jp_option_key(each->declared));
        each->cell = jp_is_swept(each) ? each->cell : jp_argument_cell(run, each);
    }
    return run->request->drawing == JAMPA_WILL_DRAW
               ? jp_check_plot(run, run->request->show, &run->call)
               : JAMPA_OK;
}

static void end_row(jampa_sheet *sheet, const char *part) {
    growing_sheet *grown = (growing_sheet *)sheet;
    const jp_run *run = grown->run;
    bool is_main = sheet == run->sheet, is_brief = !is_main && strcmp(sheet->name, "brief") == 0;
    jampa_cell *cells = sheet->cells + sheet->count * sheet->width;
    for (size_t i = 0; (is_main || is_brief) && i < run->argument_count; i++) {
        const jp_argument *each = &run->arguments[i];
        int column = is_main ? each->column : jp_column_index(sheet, jp_option_key(each->declared));
        if (column >= 0 && cells[column].kind == JAMPA_CELL_UNSET) {
            cells[column] = jp_is_swept(each) ? jp_argument_cell(run, each) : each->cell;
        }
    }
    sheet->rows[sheet->count] = (jampa_row){run->row < run->rows ? run->row : 0, part};
    sheet->count += make_room(grown, sheet->count + 2);
    clear_row(sheet);
}

void jp_end_row(jp_run *run) {
    end_row(run->sheet, NULL);
}

void jp_end_part(jp_run *run, const char *part) {
    end_row(run->sheet, part);
}

void jp_end_sheet_row(jampa_sheet *sheet) {
    if (sheet) {
        end_row(sheet, NULL);
    }
}

jampa_status jp_flush_rows(jp_run *run) {
    const jampa_request *request = run->request;
    if (run->out_of_memory || !request->take_rows || run->rows_taken == run->sheet->count) {
        return run->out_of_memory ? JAMPA_NO_MEMORY : JAMPA_OK;
    }
    jampa_status status =
        request->take_rows(request, run->sheet, run->rows_taken, run->row + 1 < run->rows);
    if (request->drawing == JAMPA_DRAWS_NOT) {
        run->sheet->count = 0;
        clear_row(run->sheet);
    }
    run->rows_taken = run->sheet->count;
    return status;
}

double *jp_add_block(jp_run *run, const char *name, size_t rank, const size_t *shape) {
    jampa_block *block = jp_allocate(run, 1, sizeof *block);
    size_t count = 1;
    for (size_t i = 0; block && i < rank; i++) {
        count *= block->shape[i] = shape[i];
    }
    if (!block || !(block->values = jp_allocate(run, count, sizeof(double)))) {
        return NULL;
    }
    block->name = name;
    block->rank = rank;
    block->next = run->report.blocks;
    run->report.blocks = block;
    return block->values;
}

static jampa_cell *put(jampa_sheet *sheet, const char *key, jampa_cell_kind kind, double number,
                       double error) {
    int column = sheet ? jp_column_index(sheet, key) : -1;
    if (column < 0) {
        return NULL;
    }
    jampa_cell *cell = &sheet->cells[sheet->count * sheet->width + (size_t)column];
    *cell = (jampa_cell){.kind = isnan(number) ? JAMPA_CELL_UNKNOWN : kind,
                         .number = number == 0 ? 0 : number, /* never -0 */
                         .error = error};
    return cell;
}

void jp_put_exact(jampa_sheet *sheet, const char *key, double value) {
    (void)put(sheet, key, JAMPA_CELL_EXACT, value, 0);
}

void jp_put_estimate(jampa_sheet *sheet, const char *key, double value, double error) {
    (void)put(sheet, key, JAMPA_CELL_ESTIMATE, value, error);
}

void jp_put_with_error(jampa_sheet *sheet, const char *key, const char *error_key, double value,
                       double error) {
    jp_put_estimate(sheet, key, value, error);
    jp_put_error(sheet, error_key, error);
}

void jp_put_sampled(jampa_sheet *sheet, const char *key, const char *error_key, double value,
                    double std_error) {
    (void)put(sheet, key, JAMPA_CELL_SAMPLED, value, std_error);
    jp_put_error(sheet, error_key, std_error);
}

void jp_put_error(jampa_sheet *sheet, const char *key, double error) {
    (void)put(sheet, key, JAMPA_CELL_ERROR, error, 0);
}

void jp_put_integer(jampa_sheet *sheet, const char *key, long long value) {
    (void)put(sheet, key, JAMPA_CELL_INTEGER, (double)value, 0);
}

void jp_put_bool(jampa_sheet *sheet, const char *key, bool value) {
    (void)put(sheet, key, JAMPA_CELL_BOOL, value, 0);
}

static const char *kept_text(growing_sheet *grown, const char *text) {
    for (size_t i = 0; i < RECENT_TEXTS && grown->recent[i]; i++) {
        if (*grown->recent[i] == *text && strcmp(grown->recent[i], text) == 0) {
            return grown->recent[i];
        }
    }
    return grown->recent[grown->texts++ % RECENT_TEXTS] = jp_format(grown->run, "%s", text);
}

void jp_put_word(jampa_sheet *sheet, const char *key, const char *word) {
    jampa_cell *cell = put(sheet, key, JAMPA_CELL_UNKNOWN, NAN, 0);
    if (cell && word) {
        cell->kind = JAMPA_CELL_TEXT;
        cell->text = word;
    }
}

void jp_put_text(jampa_sheet *sheet, const char *key, const char *text) {
    bool is_wanted = sheet && text && jp_column_index(sheet, key) >= 0;
    jp_put_word(sheet, key, is_wanted ? kept_text((growing_sheet *)sheet, text) : NULL);
}
