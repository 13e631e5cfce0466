#include "sample_axis.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[MOST_AXES * 24];
} shape_text;

static shape_text describe(const array_axes *axes) {
    shape_text shape = {""};
    for (size_t axis = 0, used = 0; axis < axes->count; axis++) {
        used += (size_t)snprintf(shape.text + used, sizeof shape.text - used, "%s%zu",
                                 axis ? " x " : "", axes->sizes[axis]);
    }
    return shape;
}

/* The other axes are flattened in the order that they are stored. */
static bool move_axis(array *features, const array_axes *axes, size_t axis, const report *to) {
    size_t samples = axes->sizes[axis];
    size_t stride = 1; /* of that axis, along a row as it was read */
    for (size_t other = 1; other < axes->count; other++) {
        stride *= (axes->by_columns ? other < axis : other > axis) ? axes->sizes[other] : 1;
    }
    size_t others = features->columns / samples;
    array moved = {.rows = samples,
                   .columns = features->rows * others,
                   .holds_floats = features->holds_floats};
    if (!array_allocate_numbers(&moved, to)) {
        return false;
    }
    size_t size = array_type(features).size;
    char *out = (char *)moved.numbers;
    for (size_t sample = 0; sample < samples; sample++) {
        for (size_t j = 0; j < moved.columns; j++, out += size) {
            size_t row = axes->by_columns ? j % features->rows : j / others;
            size_t rest = axes->by_columns ? j / features->rows : j % others;
            size_t column = (rest / stride * samples + sample) * stride + rest % stride;
            memcpy(out, (char *)features->numbers + (row * features->columns + column) * size,
                   size);
        }
    }
    array_free(features);
    *features = moved;
    report_note(to, "read with the samples along axis %zu of %s, since there are %zu labels",
                axis + 1, describe(axes).text, samples);
    return true;
}

bool put_samples_first(array *features, const array_axes *axes, size_t samples, const report *to) {
    bool is_deep = axes->count > 2 && axes->count <= MOST_AXES;
    size_t matches = 0, found = 0;
    for (size_t axis = 0; is_deep && axis < axes->count; axis++) {
        matches += axes->sizes[axis] == samples;
        found = axes->sizes[axis] == samples ? axis : found;
    }
    /* NumPy keeps samples first by custom, and MATLAB has no one custom. */
    if (features->rows == samples && (matches < 2 || !axes->by_columns)) {
        return true;
    }
    if (matches == 1) {
        return move_axis(features, axes, found, to);
    }
    if (matches == 0 && features->columns == samples) {
        report_note(to, "read with a column a sample, since there are %zu labels", samples);
        return array_transpose(features, to);
    }
    return !is_deep || REFUSE(to, "the array is %s, and %s axis is as long as the %zu labels; %s",
                              describe(axes).text, matches ? "more than one" : "no", samples,
                              matches ? "reshape it to a matrix with a row a sample"
                                      : "give a label for each sample");
}
