/* Decimal text to the nearest double, several times faster than strtod. */
#ifndef CLI_READ_NUMBER_H
#define CLI_READ_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

/* From here on, a double cannot tell a whole number from its neighbours. */
#define LAST_EXACT_INTEGER 0x1p53

/* A number's text may be read, but not used, this far past the character that ends it. */
enum { NUMBER_PADDING = 8 };

/* Reads a finite number whose decimal mark is `mark`. Returns its end, or null if there is none.
 * The text must be followed by NUMBER_PADDING readable bytes. */
const char *scan_number(const char *text, char mark, double *value);

/* Whether the whole string, which needs no padding, is one finite number. */
bool parse_number(const char *text, char mark, double *value);

/* The same with a decimal point or a decimal comma. */
bool parse_either_mark(const char *text, double *value);

/* Whether the text is "true" or "false" in any case. The value is 1 for "true", and otherwise 0. */
bool parse_truth(const char *text, size_t length, double *value);

#endif
