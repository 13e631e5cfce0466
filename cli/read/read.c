/* Telling a file's format from its first bytes, and handing it to that format's reader. */
#include "read.h"

#include "formats.h"

#include "platform/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_WRAPPINGS = 3, SHORTEST_BINARY = 32, SMALLEST_USER_BLOCK = 512 };

static const char HDF5[] = "\x89HDF\r\n\x1a\n";
static const char PICKLE_ADVICE[] =
    "a Python pickle, which is not safe to load; save it as NPZ or CSV";
static const char R_ADVICE[] = "R's own format; convert it in R with write.csv";
static const char NETCDF_ADVICE[] = "classic netCDF; convert it with nccopy -k nc4 FILE data.nc";

static const struct {
    const char *start;
    const char *module; /* or else what it is, and how to convert it */
    const char *advice;
} SIGNATURES[] = {
    {"PK\x03\x04", "zip", NULL},
    {"PK\x05\x06", "zip", NULL},
    {"\x1f\x8b", "zip", NULL},
    {"MATLAB 5.0 MAT", "mat", NULL},
    {"MATLAB 7.", "hdf5", NULL},
    {"PAR1\x15", NULL,
     "a Parquet file; convert it in Python: pandas.read_parquet(FILE).to_csv('data.csv')"},
    {"ARROW1", NULL,
     "a Feather file; convert it in Python: pandas.read_feather(FILE).to_csv('data.csv')"},
    {"\x80\x02\x8a\x0a", NULL, PYTORCH_ADVICE},
    {"\x80\x02", NULL, PICKLE_ADVICE},
    {"\x80\x03", NULL, PICKLE_ADVICE},
    {"\x80\x04", NULL, PICKLE_ADVICE},
    {"\x80\x05", NULL, PICKLE_ADVICE},
    {"\xd0\xcf\x11\xe0", NULL, "an old or encrypted Excel workbook; save it as .xlsx or CSV"},
    {"BZh91AY", NULL, "compressed with bzip2; pipe it from bzcat, and give - as its name"},
    {"\xfd\x37zXZ", NULL, "compressed with xz; pipe it from xzcat, and give - as its name"},
    {"\x28\xb5\x2f\xfd", NULL,
     "compressed with zstd; pipe it from zstdcat, and give - as its name"},
    {"RDX3\n", NULL, R_ADVICE},
    {"RDX2\n", NULL, R_ADVICE},
    {"CDF\x01", NULL, NETCDF_ADVICE},
    {"CDF\x02", NULL, NETCDF_ADVICE},
    {"%%MatrixMarket", NULL,
     "a Matrix Market file; convert it in Python: scipy.sparse.save_npz('X', "
     "scipy.io.mmread(FILE))"},
    {"# Created by Octave", NULL, "Octave's text format; write it with save -v7"},
    {"version https://git-lfs", NULL, "a Git LFS pointer; get the data with git lfs pull"},
    {"<!DOCTYPE", NULL, "a web page; download the raw file"},
    {"```", NULL, "wrapped in a Markdown code fence; delete the ``` lines"},
};

/* Modules lie beside the program in the build tree, and at a fixed offset once installed. */
static const file_format *load_module(data_file *file, const char *name) {
    char program[PATH_MAX] = "", path[2 * PATH_MAX];
    const char *slash = jp_program_path(program, sizeof program) ? strrchr(program, '/') : NULL;
    int length = slash ? (int)(slash - program) : 0;
    (void)snprintf(path, sizeof path, "%.*s/jampa-%s.so", length, program, name);
    if (access(path, F_OK) != 0) {
        (void)snprintf(path, sizeof path, "%.*s/%s/jampa-%s.so", length, program,
                       JAMPA_MODULE_DIRECTORY, name);
    }
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const file_format *format = module ? dlsym(module, "jampa_module_format") : NULL;
    if (!format) {
        jp_give_up(&file->scope, JAMPA_FAILED,
                   "cannot load its reader (%s); raise any memory cap, or install jampa again",
                   dlerror());
    }
    return format;
}

static bool has_at(const data_file *file, size_t place, const char *signature) {
    return file->size >= place + strlen(signature) &&
           memcmp(file->bytes + place, signature, strlen(signature)) == 0;
}

/* HDF5 may start after a user's block, whose size is a power of two. */
static bool is_hdf5(const data_file *file) {
    bool found = has_at(file, 0, HDF5);
    for (size_t place = SMALLEST_USER_BLOCK; !found && place < file->size; place *= 2) {
        found = has_at(file, place, HDF5);
    }
    return found;
}

static bool has_binary_ending(const char *path) {
    const char *ending = strrchr(path, '.');
    const char *const *known = (const char *const[]){".npy", ".npz", ".mat", ".h5", ".hdf5", NULL};
    while (ending && *known && strcasecmp(ending, *known) != 0) {
        known++;
    }
    return ending && *known;
}

static const file_format *find_format(data_file *file) {
    if (is_safetensors(file)) { /* its length could look like any short signature */
        return &safetensors_format;
    }
    const char *module = NULL;
    for (size_t i = 0; !module && i < sizeof SIGNATURES / sizeof *SIGNATURES; i++) {
        if (has_at(file, 0, SIGNATURES[i].start) && !(module = SIGNATURES[i].module)) {
            REFUSE(file, "this is %s", SIGNATURES[i].advice);
        }
    }
    if (has_at(file, 0, "\x93NUMPY")) {
        return &npy_format;
    }
    module = !module && is_hdf5(file) ? "hdf5" : module;
    if (module && !file->path && !has_at(file, 0, "\x1f\x8b")) {
        REFUSE(file, "this is a binary format; give it as a plain file, not packed or piped");
    } else if (!module && file->size < SHORTEST_BINARY && has_binary_ending(file->source.name)) {
        REFUSE(file, "the file is truncated, with only %zu bytes; save or copy it again",
               file->size);
    }
    return module ? load_module(file, module) : &text_format;
}

static void close_source(jampa_source *source) {
    data_file *file = (data_file *)source;
    file_drop_bytes(file);
    jp_release_holdings(file->scope.holdings);
    free(file);
}

static void load_wanted(void *argument) {
    data_file *file = argument;
    file->format->load(file, file->wanted);
}

static jampa_status load_array(jampa_source *source, size_t index, jampa_call *call) {
    data_file *file = (data_file *)source;
    file->scope.call = call;
    file->wanted = &source->arrays[index];
    return file->format->load ? jp_attempt(&file->scope, load_wanted, file) : JAMPA_OK;
}

/* It leaves no format if there is no such file. */
static void open_file(void *argument) {
    data_file *file = argument;
    file->descriptor = file->path ? open(file->path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (file->descriptor < 0 && (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)) {
        return;
    }
    if (file->descriptor < 0) {
        REFUSE(file, "%s", strerror(errno));
    }
    file_read(file);
    for (int wrapping = 0; wrapping < MOST_WRAPPINGS; wrapping++) {
        const char *bytes = file->bytes;
        file->format = find_format(file);
        file->format->open(file);
        if (file->source.count || file->bytes == bytes) {
            return;
        }
    }
    REFUSE(file, "it is packed several times over; unpack it");
}

jampa_status read_source(const char *path, read_settings settings, jampa_source **source,
                         jampa_call *call) {
    *source = NULL;
    data_file *file = malloc(sizeof *file + strlen(path) + 1);
    if (!file) {
        return JAMPA_NO_MEMORY;
    }
    char *name = memcpy(file + 1, path, strlen(path) + 1);
    *file = (data_file){{name, JAMPA_SOURCE_ARRAYS, .load = load_array, .close = close_source},
                        settings,
                        {call, name},
                        .path = strcmp(path, "-") == 0 ? NULL : name};
    jampa_status status = jp_attempt(&file->scope, open_file, file);
    if (status || !file->format) {
        close_source(&file->source);
    } else {
        *source = &file->source;
    }
    return status;
}
