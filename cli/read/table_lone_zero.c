/* A list of numbers that starts with 0, which pandas puts above a series with no name. */
#include "number.h"
#include "table.h"

#include <math.h>
#include <string.h>

bool table_settle_lone_zero(table *file, const report *to) {
    if (file->names || file->width > 1 || file->sampled < 2 ||
        strcmp(file->sample[0].text, "0") != 0) {
        return true;
    }
    bool falls = true;
    double first = NAN, value = INFINITY;
    for (size_t i = 1; i < file->sampled; i++) {
        const char *text = file->sample[i].text;
        double previous = value;
        /* pandas gives every other number a point or an exponent. */
        if (!strpbrk(text, ".eE") || !parse_number(text, '.', &value)) {
            return true;
        }
        falls &= value <= previous;
        first = i == 1 ? value : first;
    }
    /* A falling list would have its 0 last. */
    if (falls && value < first && file->sampled > 3) {
        file->first_data = 1;
        return true;
    }
    return REFUSE(to,
                  "the 0 on line %zu may be a header, as pandas writes one, or a value; delete the "
                  "line, or write it as 0.0",
                  file->header_line);
}
