/* The table for people: aligned columns, and only right digits. */
#include "frame/formats.h"
#include "frame/text.h"

#include <stdlib.h>
#include <string.h>

static char *shown(const cell *item) {
    switch (item->kind) {
    case CELL_EXACT:
    case CELL_INTEGER:
        return strdup(exact_numeral(item->number).text);
    case CELL_ESTIMATE:
        return strdup(sure_numeral(item->number, item->error).text);
    case CELL_SAMPLED:
        return strdup(sampled_numeral(item->number, item->error).text);
    case CELL_ERROR:
        return strdup(error_numeral(item->number).text);
    case CELL_BOOL:
        return strdup(item->number != 0 ? "true" : "false");
    case CELL_TEXT:
        return legible(item->text, true);
    default:
        return strdup("-");
    }
}

/* What a later row may need, since the columns cannot move once they are written. */
static size_t usual_room(cell_kind kind) {
    static const size_t room[CELL_TEXT + 1] = {[CELL_EXACT] = 7,
                                               [CELL_ESTIMATE] = 19,
                                               [CELL_SAMPLED] = 10,
                                               [CELL_ERROR] = 7,
                                               [CELL_TEXT] = 11};
    return room[kind];
}

static void widen(sheet *out, size_t index, size_t width) {
    if (width > out->widths[index]) {
        out->widths[index] = width;
    }
}

static void write_padded(sheet *out, size_t index, const char *text) {
    if (index + 1 == out->width) {
        (void)fprintf(out->stream, "%s\n", text);
    } else {
        int gap = (int)(out->widths[index] - text_width(text)) + 2;
        (void)fprintf(out->stream, "%s%*s", text, gap, "");
    }
}

static void write_texts(sheet *out, char **texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        widen(out, i % out->width, text_width(texts[i]));
    }
    for (size_t i = 0; i < out->width && out->rows_written == 0; i++) {
        widen(out, i, text_width(out->columns[i].key));
        write_padded(out, i, out->columns[i].key);
    }
    for (size_t i = 0; i < count; i++) {
        write_padded(out, i % out->width, texts[i]);
    }
}

static bool write_rows(sheet *out, const cell *cells, size_t count) {
    size_t total = count * out->width, made = 0;
    char **texts = calloc(total, sizeof(char *));
    while (texts && made < total && (texts[made] = shown(&cells[made]))) {
        made++;
    }
    for (size_t i = 0; out->more_to_come && i < out->width; i++) {
        widen(out, i, usual_room(cells[i].kind));
    }
    if (made == total) {
        write_texts(out, texts, total);
    }
    for (size_t i = 0; i < made; i++) {
        free(texts[i]);
    }
    free(texts);
    return made == total;
}

const format_writer aligned_writer = {.rows = write_rows};
