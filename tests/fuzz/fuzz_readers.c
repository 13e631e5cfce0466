/* A libFuzzer target for the parsers that are ours: text, NPY, numbers, and the check of a MAT
 * file. The last byte picks the options. scripts/fuzz builds and runs it. */
#include "read/modules/mat_check.h"
#include "read/number.h"
#include "read/read.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_categories(const categories *sorted, size_t rows) {
    size_t seen = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        size_t before = seen;
        for (size_t row = 0; row < rows; row++) {
            seen += sorted->of_row[row] == (int32_t)i;
        }
        assert(seen > before && strlen(sorted->names[i]) < SIZE_MAX);
    }
    assert(seen == rows);
}

static void try_dataset(const char *path, unsigned choice) {
    const char *labels[] = {NULL, "last", "1", path};
    dataset_request request = {.path = path,
                               .labels = labels[choice & 3],
                               .features = choice & 4 ? "1:2,b" : NULL,
                               .ignore = choice & 8 ? "2" : NULL,
                               .classes = choice & 16 ? "1,rest" : NULL,
                               .groups = choice & 32 ? labels[choice >> 6] : NULL};
    dataset data;
    read_problem problem = {0};
    if (!dataset_read(&request, &data, &problem)) {
        assert(problem.message[0] && !strchr(problem.message, '\n'));
        return;
    }
    assert(data.columns > 0 && data.classes.count > 1);
    for (size_t i = 0; i < data.rows * data.columns; i++) {
        assert(isfinite(data.values[i]));
    }
    check_categories(&data.classes, data.rows);
    check_categories(&data.groups, request.groups ? data.rows : 0);
    dataset_free(&data);
}

static void try_number(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    double value;
    assert(!text || !parse_number(text, '.', &value) || value == strtod(text, NULL));
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int file = memfd_create("input", 0);
    if (size > 0 && write(file, bytes, size - 1) == (ssize_t)size - 1) {
        char path[32];
        (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        try_dataset(path, bytes[size - 1]);
        try_number(bytes, size);
        double *numbers = NULL;
        read_problem problem;
        (void)read_number_list(path, &numbers, &size, &problem);
        free(numbers);
        (void)mat_check_whole(path, &(report){path, &problem, NULL});
    }
    (void)close(file);
    return 0;
}
