/* A list of numbers whose first line is 0, which is what pandas puts above a series with no name.
 */
#include "number.h"
#include "table.h"

#include <math.h>
#include <string.h>

bool table_settle_lone_zero(table *file, const report *to) {
    if (file->names || file->width > 1 || file->sampled < 2 ||
        strcmp(file->sample[0].text, "0") != 0) {
        return true;
    }
    bool pads = false, has_whole = false, has_fraction = false, falls = true;
    double first = NAN, value = INFINITY;
    for (size_t i = 1; i < file->sampled; i++) {
        const char *text = file->sample[i].text;
        double previous = value;
        if (!parse_number(text, '.', &value)) {
            return true;
        }
        size_t length = strcspn(text, "eE");
        bool has_point = memchr(text, '.', length) != NULL;
        pads |= has_point && text[length - 1] == '0';
        has_fraction |= has_point;
        has_whole |= !has_point && !text[length];
        falls &= value <= previous;
        first = i == 1 ? value : first;
    }
    /* A program that writes 2.0 would have written 0.0, and one that writes 2 and 0.5 is not
     * pandas. */
    if (has_whole && has_fraction) {
        return true;
    }
    if (pads || (falls && value < first && file->sampled > 3)) {
        file->first_data = 1;
        report_note(to, "took the 0 in the first line as a header");
        return true;
    }
    return REFUSE(to,
                  "the 0 on line %zu may be a header, as pandas writes one, or a value; delete the "
                  "line, or write it as 0.0",
                  file->header_line);
}
