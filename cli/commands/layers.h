/* The matrices that one run goes through: each of its files, or the arrays that --layers names. */
#ifndef CLI_LAYERS_H
#define CLI_LAYERS_H

#include "frame/invocation.h"

extern const option layers_option;

typedef struct {
    const char *path;
    char *array; /* null for what --features says */
    char *name;  /* for the rows and the plot */
} layer;

typedef struct {
    layer *all;
    size_t count;
} layer_list;

/* Free the list whatever the status. */
jampa_status list_layers(const invocation *run, layer_list *list);
void free_layers(layer_list *list);

#endif
