/* Files that hold named arrays. Each format fills in a `container_format`.
 *
 * All but NPY are modules, loaded on first use: their libraries would triple the start-up time. */
#ifndef CLI_READ_CONTAINER_H
#define CLI_READ_CONTAINER_H

#include "array.h"

enum { MOST_AXES = 8 };

typedef struct {
    size_t count;
    size_t sizes[MOST_AXES]; /* of the first few */
    bool by_columns;         /* the first axis is stored fastest */
} array_axes;

/* An array of more than two dimensions has all but its first flattened into columns. */
typedef struct {
    char *name;
    size_t rows, columns;
    bool is_numbers;
    array_axes axes;
} array_entry;

typedef struct container container;

typedef struct {
    bool (*open)(container *file, const char *path, const report *to);
    bool (*load)(container *file, size_t index, array *out, const report *to);
    void (*close)(container *file); /* called even if `open` failed */
} container_format;

struct container {
    const container_format *format;
    void *handle;
    size_t count;
    array_entry *entries;
    bool keeps_floats; /* the next array may stay in single precision */
    int threads;       /* that may read it; 0 is every core */
};

/* For formats: lists an array, under a copy of the first `length` bytes of its name. */
bool container_add(container *file, const char *name, size_t length, array_entry shape,
                   const report *to);

/* For formats: widens an entry by one more dimension. Sizes that overflow become SIZE_MAX. */
void entry_add_dimension(array_entry *entry, size_t position, size_t size);

void container_close(container *file);

/* The one symbol that a module exports. */
JAMPA_API extern const container_format jampa_module_format;

#endif
