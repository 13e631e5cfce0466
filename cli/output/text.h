/* Users' words as text. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A copy that is valid UTF-8 and, if `one_line`, has no control characters; the offending bytes
 * become \xNN. Null if memory ran out. */
char *legible(const char *text, bool one_line);

/* The same, with \uNNNN or \UNNNNNNNN for each character that cannot be shown. */
char *legible_where(const char *text, bool one_line, bool (*can_show)(int32_t code));

/* In a terminal's columns. */
size_t text_width(const char *utf8);

/* Writes lines that fit a terminal, each starting at `indent`. The cursor is at `position`. */
void write_wrapped(FILE *stream, const char *text, size_t indent, size_t position);

/* What follows the last dot of the file's name, or "". */
const char *path_ending(const char *path);

#endif
