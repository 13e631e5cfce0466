/* Which characters the installed fonts have. For one that they lack, gnuplot's PNG and PDF
 * terminals paint a placeholder the size of the whole picture. */
#include "plot/gnuplot.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { CODES = 0x110000, FIRST_BEYOND_LATIN_1 = 0x100 };

/* Each font's characters come as hexadecimal codes and ranges: "20-7e a0". False if none came. */
static bool read_fonts(unsigned char *bits) {
    FILE *ranges = popen("fc-list --format '%{charset}\\n' 2>/dev/null", "r");
    bool any = false;
    for (char range[32]; ranges && fscanf(ranges, "%31s", range) == 1; any = true) {
        char *end = NULL;
        unsigned long first = strtoul(range, &end, 16);
        unsigned long last = *end == '-' ? strtoul(end + 1, NULL, 16) : first;
        for (unsigned long code = first; code <= last && code < CODES; code++) {
            bits[code / CHAR_BIT] |= 1U << code % CHAR_BIT;
        }
    }
    if (ranges) {
        (void)pclose(ranges);
    }
    return any;
}

bool some_font_has(int32_t code) {
    static unsigned char bits[CODES / CHAR_BIT];
    static bool asked, known;
    if (code < FIRST_BEYOND_LATIN_1) {
        return code >= 0xa0; /* below are control characters */
    }
    if (!asked) {
        asked = true;
        known = read_fonts(bits);
    }
    return !known || (bits[code / CHAR_BIT] >> code % CHAR_BIT & 1);
}
