#include "output/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* The length of the character that starts the text. A stray byte is one, with the code -1. */
static size_t next_character(const char *text, int32_t *code) {
    utf8proc_ssize_t bytes = utf8proc_iterate((const uint8_t *)text, (long)strnlen(text, 4), code);
    return bytes > 0 ? (size_t)bytes : 1;
}

char *legible_where(const char *text, bool one_line, bool (*can_show)(int32_t code)) {
    enum { ESCAPE_SIZE = sizeof "\\xNN" };
    char *copy = malloc((ESCAPE_SIZE - 1) * strlen(text) + 1);
    if (!copy) {
        return NULL;
    }
    char *end = copy;
    while (*text) {
        int32_t code = 0;
        size_t bytes = next_character(text, &code);
        unsigned char byte = (unsigned char)*text;
        if (code < 0 || (one_line && iscntrl(byte))) {
            end += snprintf(end, ESCAPE_SIZE, byte == '\n' ? "\\n" : "\\x%02x", byte);
        } else if (can_show && code >= 0x80 && !can_show(code)) {
            end += snprintf(end, (ESCAPE_SIZE - 1) * bytes, code > 0xffff ? "\\U%08x" : "\\u%04x",
                            (unsigned)code);
        } else {
            end = (char *)memcpy(end, text, bytes) + bytes;
        }
        text += bytes;
    }
    *end = '\0';
    return copy;
}

char *legible(const char *text, bool one_line) {
    return legible_where(text, one_line, NULL);
}

static size_t width_of(const char *utf8, size_t bytes) {
    size_t width = 0;
    for (size_t i = 0; i < bytes;) {
        int32_t code = 0;
        i += next_character(utf8 + i, &code);
        width += code < 0x80 ? 1 : (size_t)utf8proc_charwidth(code);
    }
    return width;
}

size_t text_width(const char *utf8) {
    return width_of(utf8, strlen(utf8));
}

void write_wrapped(FILE *stream, const char *text, size_t indent, size_t position) {
    enum { LINE_WIDTH = 80 };
    while (*text) {
        size_t bytes = strcspn(text, " \n"), width = width_of(text, bytes);
        if (position > indent && position + 1 + width > LINE_WIDTH) {
            (void)fputc('\n', stream);
            position = 0;
        }
        size_t gap = position > indent ? 1 : indent - position;
        (void)fprintf(stream, "%*s%.*s", (int)gap, "", (int)bytes, text);
        position += gap + width;
        text += bytes;
        if (*text && *text++ == '\n') {
            (void)fputs("\n\n", stream);
            position = 0;
        }
    }
    (void)fputc('\n', stream);
}

const char *path_ending(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}
