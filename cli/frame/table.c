#include "frame/table.h"

#include "frame/complain.h"
#include "frame/formats.h"
#include "frame/interrupts.h"
#include "frame/progress.h"
#include "frame/ranks.h"
#include "frame/safe_file.h"
#include "frame/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Rows wait in blocks, so that a table's widths suit all of a block. */
enum { BLOCK_ROWS = 1024 };

struct table {
    sheet sheet;
    const format_writer *writer;
    safe_file file;
    char *path;
    int failure; /* an errno */
    size_t waiting;
    cell *cells; /* the waiting rows, then the current one */
};

jampa_status table_format_for(const char *path, table_format *format) {
    if (*format != FORMAT_BY_ENDING) {
        return JAMPA_OK;
    }
    const char *ending = path ? path_ending(path) : "txt";
    if (strcasecmp(ending, "csv") == 0) {
        *format = FORMAT_CSV;
    } else if (strcasecmp(ending, "json") == 0) {
        *format = FORMAT_JSON;
    } else if (strcasecmp(ending, "txt") == 0 || is_stream(path)) {
        *format = FORMAT_TABLE;
    } else {
        return complain(JAMPA_BAD_INPUT,
                        "cannot tell the format of '%s': end its name in .csv, .json or .txt",
                        path);
    }
    return JAMPA_OK;
}

static void free_table(table *rows) {
    for (size_t i = 0; rows->cells && i < (rows->waiting + 1) * rows->sheet.width; i++) {
        free(rows->cells[i].text);
    }
    free(rows->cells);
    free(rows->path);
    free(rows);
}

static jampa_status open_stream(table *rows, const char *path) {
    if (!path) {
        rows->sheet.stream = rows->file.stream = stdout;
        return JAMPA_OK;
    }
    if (!(rows->path = strdup(path))) {
        return out_of_memory();
    }
    jampa_status status = safe_file_open(&rows->file, path);
    rows->sheet.stream = rows->file.stream;
    return status;
}

jampa_status table_create(table **rows, const char *path, table_format format,
                          const column *columns) {
    *rows = NULL;
    jampa_status status = table_format_for(path, &format);
    if (status) {
        return status;
    }
    table *made = calloc(1, sizeof *made);
    if (!made) {
        return out_of_memory();
    }
    made->writer = format == FORMAT_CSV    ? &csv_writer
                   : format == FORMAT_JSON ? &json_writer
                                           : &aligned_writer;
    for (; made->sheet.width < MAX_COLUMNS && columns->key; columns++) {
        made->sheet.columns[made->sheet.width++] = *columns;
    }
    catch_interrupts();
    made->cells = calloc(BLOCK_ROWS * made->sheet.width + 1, sizeof(cell));
    status =
        made->cells ? open_stream(made, ranks_is_writer() ? path : "/dev/null") : out_of_memory();
    if (status) {
        free_table(made);
    } else {
        *rows = made;
    }
    return status;
}

const column *table_column(const table *rows, const char *key) {
    for (size_t i = 0; key && i < rows->sheet.width; i++) {
        if (strcmp(rows->sheet.columns[i].key, key) == 0) {
            return &rows->sheet.columns[i];
        }
    }
    return NULL;
}

static cell *current(const table *rows, const char *key) {
    const column *found = table_column(rows, key);
    return found ? rows->cells + rows->waiting * rows->sheet.width + (found - rows->sheet.columns)
                 : NULL;
}

const cell *table_cell(const table *rows, const char *key) {
    return current(rows, key);
}

double table_number(const table *rows, const char *key) {
    const cell *item = current(rows, key);
    return item && item->kind > CELL_UNKNOWN && item->kind != CELL_TEXT ? item->number : NAN;
}

static cell *put(table *rows, const char *key, cell_kind kind, double number, double error) {
    cell *target = current(rows, key);
    if (target) {
        free(target->text);
        *target = (cell){.kind = isnan(number) ? CELL_UNKNOWN : kind,
                         .number = number == 0 ? 0 : number, /* never -0 */
                         .error = error};
    }
    return target;
}

void put_exact(table *rows, const char *key, double value) {
    (void)put(rows, key, CELL_EXACT, value, 0);
}

void put_estimate(table *rows, const char *key, double value, double error) {
    (void)put(rows, key, CELL_ESTIMATE, value, error);
}

void put_sampled(table *rows, const char *key, double value, double std_error) {
    (void)put(rows, key, CELL_SAMPLED, value, std_error);
}

void put_error(table *rows, const char *key, double error) {
    (void)put(rows, key, CELL_ERROR, error, 0);
}

void put_integer(table *rows, const char *key, long long value) {
    (void)put(rows, key, CELL_INTEGER, (double)value, 0);
}

void put_bool(table *rows, const char *key, bool value) {
    (void)put(rows, key, CELL_BOOL, value, 0);
}

void put_text(table *rows, const char *key, const char *text) {
    cell *target = put(rows, key, CELL_TEXT, text ? 0 : NAN, 0);
    if (target && text && !(target->text = legible(text, false))) {
        target->kind = CELL_UNKNOWN;
        rows->failure = ENOMEM;
    }
}

static void note_failure(table *rows) {
    if (!rows->failure) {
        rows->failure = safe_file_flush(&rows->file);
    }
}

static void write_waiting(table *rows) {
    size_t width = rows->sheet.width, used = rows->waiting * width;
    if (rows->waiting && !rows->failure) {
        progress_clear();
        if (!rows->writer->rows(&rows->sheet, rows->cells, rows->waiting)) {
            rows->failure = ENOMEM;
        }
        note_failure(rows);
        rows->sheet.rows_written += rows->failure ? 0 : rows->waiting;
    }
    size_t in_use = rows->waiting < BLOCK_ROWS ? used + width : used;
    for (size_t i = 0; i < in_use; i++) {
        free(rows->cells[i].text);
        rows->cells[i] = (cell){0};
    }
    rows->waiting = 0;
}

void table_end_row(table *rows) {
    if (++rows->waiting == BLOCK_ROWS) {
        write_waiting(rows);
    }
}

void table_remark(table *rows, const char *text) {
    if (rows->writer != &aligned_writer) {
        return;
    }
    write_waiting(rows);
    char *line = legible(text, true);
    if (line) {
        (void)fputc('\n', rows->sheet.stream);
        write_wrapped(rows->sheet.stream, line, 0, 0);
        note_failure(rows);
    } else {
        rows->failure = ENOMEM;
    }
    free(line);
}

bool table_reader_left(const table *rows) {
    return rows->failure == EPIPE;
}

static jampa_status verdict(const table *rows) {
    if (!rows->failure) {
        return JAMPA_OK;
    }
    if (table_reader_left(rows)) {
        note_closed_pipe();
        return JAMPA_CANCELLED;
    }
    return complain(JAMPA_FAILED, "cannot write %s: %s", rows->path ? rows->path : "the output",
                    strerror(rows->failure));
}

jampa_status table_flush(table *rows, bool more_to_come) {
    rows->sheet.more_to_come = more_to_come;
    write_waiting(rows);
    return verdict(rows);
}

jampa_status table_finish(table *rows, jampa_status status) {
    if (!rows) {
        return status;
    }
    write_waiting(rows);
    bool worth_keeping = has_result(status) || rows->sheet.rows_written > 0;
    if (worth_keeping && !rows->failure && rows->writer->end) {
        rows->writer->end(&rows->sheet);
    }
    note_failure(rows);
    file_fate fate = rows->sheet.rows_written > 0 ? FILE_KEEP_PARTIAL : FILE_DISCARD;
    int cause =
        safe_file_close(&rows->file, has_result(status) && !rows->failure ? FILE_WHOLE : fate);
    rows->failure = rows->failure ? rows->failure : cause;
    status = worse(status, verdict(rows));
    free_table(rows);
    return status;
}
