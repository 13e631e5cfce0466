#include "format.h"

#include "npy.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *start;
    const char *module; /* or else the advice */
    const char *advice;
} signature;

static const signature SIGNATURES[] = {
    {"\x93NUMPY", "npy", NULL},
    {"PK\x03\x04", "npz", NULL},
    {"PK\x05\x06", "npz", NULL},
    {"MATLAB 5.0 MAT", "mat", NULL},
    {"MATLAB 7.3 MAT", "hdf5", NULL},
    {"MATLAB 7.0 MAT", "hdf5", NULL},
    {"\x89HDF\r\n", "hdf5", NULL},
    {"\xff\xfe", NULL, "UTF-16 text; save it as UTF-8"},
    {"\xfe\xff", NULL, "UTF-16 text; save it as UTF-8"},
    {"\x1f\x8b", NULL,
     "compressed with gzip; unpack it, or pipe it from zcat and give - as its name"},
    {"\x80\x02", NULL, "a Python pickle, which is not safe to load; save it as NPZ or CSV"},
    {"\x80\x03", NULL, "a Python pickle, which is not safe to load; save it as NPZ or CSV"},
    {"\x80\x04", NULL, "a Python pickle, which is not safe to load; save it as NPZ or CSV"},
    {"\x80\x05", NULL, "a Python pickle, which is not safe to load; save it as NPZ or CSV"},
    {"PAR1\x15", NULL, "a Parquet file; save it as CSV or NPZ"},
    {"\xd0\xcf\x11\xe0", NULL, "an Excel workbook; save it as CSV"},
    {"# Created by Octave", NULL, "Octave's text format; write it with save -v7"},
    {"```", NULL, "wrapped in a Markdown code fence; delete the ``` lines"},
};

static bool is_binary_ending(const char *ending) {
    static const char *const endings[] = {".npy", ".npz", ".mat", ".h5", ".hdf5", NULL};
    const char *const *known = endings;
    while (*known && strcasecmp(ending, *known) != 0) {
        known++;
    }
    return *known != NULL;
}

static const signature *signature_of(const char *start, size_t size) {
    for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++) {
        size_t length = strlen(SIGNATURES[i].start);
        if (size >= length && memcmp(start, SIGNATURES[i].start, length) == 0) {
            return &SIGNATURES[i];
        }
    }
    return NULL;
}

bool format_check_text(const char *start, size_t size, const report *to) {
    const signature *found = signature_of(start, size);
    if (found) {
        return REFUSE(to, "this is %s",
                      found->advice ? found->advice
                                    : "a binary format; give it as a file, not a pipe");
    }
    const char *zero = memchr(start, '\0', size < 64 ? size : 64);
    return !zero || memchr(start, '\n', (size_t)(zero - start)) ||
           REFUSE(to, "this is not UTF-8 text, NPY, NPZ, MAT or HDF5; save it as one of those");
}

/* Modules lie beside the program in the build tree, and at a fixed offset once installed. */
static const container_format *load_module(const char *name, const report *to) {
    char program[PATH_MAX] = "";
    (void)!readlink("/proc/self/exe", program, sizeof program - 1);
    const char *slash = strrchr(program, '/');
    int length = slash ? (int)(slash - program) : 0;
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s/jampa-%s.so", length, program, name);
    if (access(path, F_OK) != 0) {
        (void)snprintf(path, sizeof path, "%.*s/%s/jampa-%s.so", length, program,
                       JAMPA_MODULE_DIRECTORY, name);
    }
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const container_format *format = module ? dlsym(module, "jampa_module_format") : NULL;
    if (!format) {
        report_problem(to, JAMPA_FAILED,
                       "cannot load its reader (%s); raise any memory cap, or install jampa again",
                       dlerror());
    }
    return format;
}

bool format_open(container *file, const report *to) {
    *file = (container){0};
    struct stat status;
    /* Peeking at a pipe would swallow its start. The text reader reports a missing file. */
    if (strcmp(to->path, "-") == 0 || stat(to->path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return true;
    }
    FILE *stream = fopen(to->path, "rbe");
    if (!stream) {
        return REFUSE(to, "%s", strerror(errno));
    }
    char start[32];
    size_t size = fread(start, 1, sizeof start, stream);
    (void)fclose(stream);
    const signature *found = signature_of(start, size);
    const char *ending = strrchr(to->path, '.');
    if (!found && size < sizeof start && ending && is_binary_ending(ending)) {
        return REFUSE(to, "the file is truncated, with only %zu bytes; save or copy it again",
                      size);
    }
    if (!found || !found->module) {
        return true;
    }
    file->format = strcmp(found->module, "npy") == 0 ? &npy_format : load_module(found->module, to);
    return file->format && file->format->open(file, to->path, to);
}
