#include "frame/text.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_utf8(const char *text) {
    json_t *string = json_string(text);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

char *legible(const char *text, bool one_line) {
    enum { ESCAPE_SIZE = sizeof "\\xNN" };
    char *copy = malloc((ESCAPE_SIZE - 1) * strlen(text) + 1);
    if (!copy) {
        return NULL;
    }
    bool valid = is_utf8(text);
    char *end = copy;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if ((!valid && !isascii(*byte)) || (one_line && iscntrl(*byte))) {
            end += snprintf(end, ESCAPE_SIZE, *byte == '\n' ? "\\n" : "\\x%02x", *byte);
        } else {
            *end++ = (char)*byte;
        }
    }
    *end = '\0';
    return copy;
}

static size_t characters_in(const char *utf8, size_t bytes) {
    size_t count = 0;
    for (size_t i = 0; i < bytes; i++) {
        count += (utf8[i] & 0xC0) != 0x80;
    }
    return count;
}

size_t character_count(const char *utf8) {
    return characters_in(utf8, strlen(utf8));
}

void write_wrapped(FILE *stream, const char *text, size_t indent, size_t position) {
    enum { LINE_WIDTH = 80 };
    while (*text) {
        size_t bytes = strcspn(text, " \n"), characters = characters_in(text, bytes);
        if (position > indent && position + 1 + characters > LINE_WIDTH) {
            (void)fputc('\n', stream);
            position = 0;
        }
        size_t gap = position > indent ? 1 : indent - position;
        (void)fprintf(stream, "%*s%.*s", (int)gap, "", (int)bytes, text);
        position += gap + characters;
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
