/* NumPy's array format, from a file of its own or from inside an archive. */
#ifndef CLI_READ_NPY_H
#define CLI_READ_NPY_H

#include "container.h"

typedef struct {
    bool (*read)(void *from, void *buffer, size_t size); /* all of it, or false */
    void *from;
    size_t size;      /* of the header and the data */
    const char *name; /* for messages */
    bool keeps_floats;
} npy_stream;

typedef struct {
    array_entry shape;
    char type[16]; /* as in "<f8"; empty for a structured array */
    size_t size;   /* of the header */
} npy_header;

bool npy_read_header(const npy_stream *stream, npy_header *header, const report *to);
bool npy_read_data(const npy_stream *stream, const npy_header *header, array *out,
                   const report *to);

extern const container_format npy_format;

#endif
