/* A libFuzzer target for the parsers that are ours: text, NPY, numbers, and the check of a MAT
 * file. The last byte picks the options, and a form feed starts a second file, of labels.
 * scripts/fuzz builds and runs it. */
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

static void try_dataset(const char *path, const char *other, unsigned choice) {
    const char *labels[] = {NULL, "last", "1", other};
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

typedef struct {
    int descriptor;
    char path[32];
} memory_file;

static memory_file write_file(const uint8_t *bytes, size_t size) {
    memory_file file = {.descriptor = memfd_create("input", 0)};
    if (write(file.descriptor, bytes, size) != (ssize_t)size) {
        abort();
    }
    (void)snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) {
        return 0;
    }
    const uint8_t *last = bytes + size - 1;
    const uint8_t *feed = memchr(bytes, '\f', size - 1);
    const uint8_t *rest = feed ? feed + 1 : bytes;
    memory_file whole = write_file(bytes, size - 1);
    memory_file first = write_file(bytes, (size_t)((feed ? feed : last) - bytes));
    memory_file second = write_file(rest, (size_t)(last - rest));
    try_dataset((*last & 3) == 3 ? first.path : whole.path, second.path, *last);
    try_number(bytes, size);
    double *numbers = NULL;
    read_problem problem;
    (void)read_number_list(whole.path, &numbers, &size, &problem);
    free(numbers);
    (void)mat_check_whole(whole.path, &(report){whole.path, &problem, NULL});
    (void)close(whole.descriptor);
    (void)close(first.descriptor);
    (void)close(second.descriptor);
    return 0;
}
