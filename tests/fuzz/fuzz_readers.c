/* A libFuzzer target for the parsers that are ours, and for the rules that follow them: text, NPY,
 * safetensors, NPZ, gzip, the sheets of a workbook, numbers, and the check of a MAT file. The last
 * two bytes pick the options, and a form feed starts a second file. scripts/fuzz builds and runs
 * it.
 */
#include "read/modules/mat_check.h"
#include "read/read.h"
#include "read/text/cells.h"

#include <assert.h>
#include <jampa/dataset.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} part;

static const char FIRST[] = "first.tmp", SECOND[] = "second.tmp";

static void write_file(const char *path, part content) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(content.bytes, 1, content.size, file) != content.size || fclose(file)) {
        abort();
    }
}

/* The fuzzer would never find an archive's checksums by itself. */
static void write_archive(const char *const *names, const part *contents) {
    zip_t *archive = zip_open(FIRST, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *names; names++, contents++) {
        zip_source_t *source = zip_source_buffer(archive, contents->bytes, contents->size, 0);
        zip_int64_t index = zip_file_add(archive, *names, source, 0);
        (void)zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
    if (zip_close(archive) != 0) {
        abort();
    }
}

static part text_part(const char *text) {
    return (part){(const uint8_t *)text, strlen(text)};
}

static void write_first(part first, part second) {
    if (first.size > 0 && first.bytes[0] == '<') {
        write_archive((const char *const[]){"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/s",
                                            "xl/sharedStrings.xml", "xl/styles.xml", NULL},
                      (part[]){text_part("<sheet name='a' id='1'/>"),
                               text_part("<Relationship Id='1' Target='s'/>"), first, second,
                               second});
    } else if (first.size > 0 && first.bytes[0] == '!') {
        write_archive((const char *const[]){"X.npy", "y.npy", NULL},
                      (part[]){{first.bytes + 1, first.size - 1}, second});
    } else {
        write_file(FIRST, first);
    }
}

static jampa_status open_file(const jampa_loader *loader, const char *path, jampa_source **source,
                              jampa_call *call) {
    read_settings settings = loader->is_main ? *(read_settings *)loader->user : (read_settings){0};
    settings.is_list = loader->is_list;
    bool is_ours = strcmp(path, FIRST) == 0 || strcmp(path, SECOND) == 0;
    return is_ours ? read_source(path, settings, source, call) : JAMPA_OK;
}

static void check_categories(const jampa_categories *sorted, size_t rows) {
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

static void try_dataset(const jampa_loader *loader, unsigned choice) {
    const char *names[] = {NULL, "last", "1", SECOND};
    jampa_dataset_options options = {.labels = names[choice & 3],
                                     .features = choice & 4 ? "1:2" : NULL,
                                     .ignore = choice & 8 ? "2" : NULL,
                                     .classes = choice & 16 ? "1,rest" : NULL,
                                     .groups = choice & 32 ? names[choice >> 6 & 3] : NULL,
                                     .confounds = choice & 256 ? names[choice >> 6 & 3] : NULL,
                                     .over = choice & 512 ? "-1" : NULL,
                                     .missing = (choice >> 10 & 3) % 3,
                                     .scale = choice & 4096};
    jampa_dataset data;
    jampa_call call = {.threads = 1};
    if (jampa_dataset_open(loader, FIRST, &options, &data, &call)) {
        assert(call.message[0] && !strchr(call.message, '\n'));
        return;
    }
    assert(data.columns > 0 && data.classes.count > 1 && !strchr(data.used, '\n'));
    for (size_t i = 0; i < data.slices * data.rows * data.columns; i++) {
        assert(isfinite(data.features[i]));
    }
    for (size_t i = 0; i < data.rows * data.confound_count; i++) {
        assert(isfinite(data.confounds[i]));
    }
    check_categories(&data.classes, data.rows);
    check_categories(&data.groups, options.groups ? data.rows : 0);
    jampa_dataset_free(&data);
}

static void check_mat(void *file) {
    mat_check_whole(file);
}

static void try_bytes(part whole) {
    char *text = calloc(whole.size + FILE_PADDING, 1), *end;
    memcpy(text, whole.bytes, whole.size);
    double value, wanted = strtod(text, &end);
    assert(read_cell((field){text, text + whole.size, false}, '.', &value) != CELL_NUMBER ||
           end != text + whole.size || value == wanted);
    data_file file = {.bytes = text, .size = whole.size, .descriptor = -1};
    (void)jp_attempt(&file.scope, check_mat, &file);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) {
        return 0;
    }
    size -= 2;
    unsigned choice = bytes[size] | (unsigned)bytes[size + 1] << 8;
    const uint8_t *feed = memchr(bytes, '\f', size);
    part first = {bytes, feed ? (size_t)(feed - bytes) : size};
    part second = feed ? (part){feed + 1, size - first.size - 1} : first;
    write_first(first, second);
    write_file(SECOND, second);
    read_settings settings = {.header = (choice >> 13 & 3) % 3, .skip = choice >> 15};
    jampa_loader loader = {.open = open_file, .user = &settings};
    try_dataset(&loader, choice);
    try_bytes(first);
    double *numbers = NULL;
    (void)jampa_number_list(&loader, SECOND, &numbers, &size, &(jampa_call){.threads = 1});
    free(numbers);
    return 0;
}
