#include "frame/formats.h"
#include "frame/text.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

/* A spreadsheet would run such text. A signed number, as in the label -1, is harmless. */
static bool looks_like_formula(const char *text) {
    char *end = NULL;
    (void)strtod(text, &end);
    const char *start = text + strspn(text, " ");
    return *start && strchr("=+-@\t\r\n", *start) && *end;
}

static bool write_text(FILE *stream, const char *text) {
    char *field = NULL;
    if (asprintf(&field, "%s%s", looks_like_formula(text) ? "'" : "", text) < 0) {
        return false;
    }
    if (!*field || strpbrk(field, ",;\"\t\r\n ")) {
        (void)csv_fwrite(stream, field, strlen(field));
    } else {
        (void)fputs(field, stream);
    }
    free(field);
    return true;
}

static bool write_cell(FILE *stream, const cell *item) {
    if (item->kind == CELL_TEXT) {
        return write_text(stream, item->text);
    }
    if (item->kind == CELL_BOOL) {
        (void)fputs(item->number != 0 ? "true" : "false", stream);
    } else if (item->kind > CELL_UNKNOWN) {
        (void)fputs(exact_numeral(item->number).text, stream);
    }
    return true;
}

static void separate(const sheet *out, size_t index) {
    (void)fputc((index + 1) % out->width ? ',' : '\n', out->stream);
}

static bool write_rows(sheet *out, const cell *cells, size_t count) {
    bool fine = true;
    for (size_t i = 0; i < out->width && out->rows_written == 0 && fine; i++) {
        fine = write_text(out->stream, out->columns[i].key);
        separate(out, i);
    }
    for (size_t i = 0; i < count * out->width && fine; i++) {
        fine = write_cell(out->stream, &cells[i]);
        separate(out, i);
    }
    return fine;
}

const format_writer csv_writer = {.rows = write_rows};
