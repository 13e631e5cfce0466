#include "container.h"

#include <stdlib.h>
#include <string.h>

bool container_add(container *file, const char *name, size_t length, array_entry shape,
                   const report *to) {
    if ((file->count & (file->count - 1)) == 0) {
        array_entry *grown = reallocarray(file->entries, 2 * file->count + 1, sizeof *grown);
        if (!grown) {
            return NO_MEMORY(to);
        }
        file->entries = grown;
    }
    shape.name = strndup(name, length);
    if (!shape.name) {
        return NO_MEMORY(to);
    }
    file->entries[file->count++] = shape;
    return true;
}

void entry_add_dimension(array_entry *entry, size_t position, size_t size) {
    entry->axes.count = position + 1;
    if (position < MOST_AXES) {
        entry->axes.sizes[position] = size;
    }
    if (position == 0) {
        entry->rows = size;
    } else if (__builtin_mul_overflow(entry->columns, size, &entry->columns)) {
        entry->columns = SIZE_MAX;
    }
}

void container_close(container *file) {
    if (file->format) {
        file->format->close(file);
    }
    for (size_t i = 0; i < file->count; i++) {
        free(file->entries[i].name);
    }
    free(file->entries);
    *file = (container){0};
}
