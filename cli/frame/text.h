/* Numbers and users' words as text. The program never sets a locale, so the point is a point. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    char text[32];
} numeral;

/* The significant digits, 15 to 17, that read back as the same double. */
int round_trip_digits(double value);
numeral exact_numeral(double value);

/* The same with a true minus sign, for plots. */
numeral typeset_numeral(double value);

/* The most digits that every number within `error` of `value` rounds to. Where not even one
 * digit is sure, it is "~" and one digit. */
numeral sure_numeral(double value, double error);

/* Two digits, rounded up. */
numeral error_numeral(double error);

/* A copy that is valid UTF-8 and, if `one_line`, has no control characters; the offending bytes
 * become \xNN. Null if memory ran out. */
char *legible(const char *text, bool one_line);

size_t character_count(const char *utf8);

/* Writes lines that fit a terminal, each starting at `indent`. The cursor is at `position`. */
void write_wrapped(FILE *stream, const char *text, size_t indent, size_t position);

/* What follows the last dot of the file's name, or "". */
const char *path_ending(const char *path);

#endif
