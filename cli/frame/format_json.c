#include "frame/formats.h"
#include "frame/text.h"

#include <jansson.h>
#include <math.h>

static json_t *value_of(const cell *item) {
    switch (item->kind) {
    case CELL_UNSET:
    case CELL_UNKNOWN:
        return json_null();
    case CELL_TEXT:
        return json_string(item->text);
    case CELL_BOOL:
        return json_boolean(item->number != 0);
    case CELL_INTEGER:
        return json_integer((json_int_t)item->number);
    default:
        return isinf(item->number) ? json_string(item->number < 0 ? "-inf" : "inf")
                                   : json_real(item->number);
    }
}

/* Values go one at a time, since each has its own shortest precision: -2.9, not -2.8999…. */
static bool write_value(FILE *stream, json_t *value) {
    if (!value) {
        return false;
    }
    int digits = json_is_real(value) ? round_trip_digits(json_real_value(value)) : 0;
    int failed = json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
    json_decref(value);
    return !failed || ferror(stream);
}

static bool write_rows(sheet *out, const cell *cells, size_t count) {
    bool fine = true;
    for (size_t row = 0; row < count && fine; row++) {
        (void)fputs(out->rows_written + row ? ",\n" : "[\n", out->stream);
        for (size_t i = 0; i < out->width && fine; i++) {
            (void)fputs(i ? ", " : "{", out->stream);
            fine = write_value(out->stream, json_string(out->columns[i].key));
            (void)fputs(": ", out->stream);
            fine = fine && write_value(out->stream, value_of(&cells[row * out->width + i]));
        }
        (void)fputc('}', out->stream);
    }
    return fine;
}

static void write_end(sheet *out) {
    (void)fputs(out->rows_written ? "\n]\n" : "[]\n", out->stream);
}

const format_writer json_writer = {.rows = write_rows, .end = write_end};
