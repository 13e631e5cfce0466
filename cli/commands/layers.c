#include "commands/layers.h"

#include "read/read.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const option layers_option = {
    .name = "layers",
    .kind = OPTION_TEXT,
    .value = "A,B|all",
    .help = "arrays of one file to take in turn, which share its labels; all is every matrix"};

typedef struct {
    const invocation *run;
    layer_list *list;
    const char *path;
    bool lost;
} collector;

static void add_layer(const char *array, void *user) {
    collector *into = user;
    layer_list *list = into->list;
    layer *grown = reallocarray(list->all, list->count + 1, sizeof *grown);
    if (!grown) {
        into->lost = true;
        return;
    }
    list->all = grown;
    layer *added = &grown[list->count++];
    *added = (layer){.path = into->path, .array = array ? strdup(array) : NULL};
    bool both = array && into->run->file_count > 1;
    if (asprintf(&added->name, "%s%s%s", both || !array ? into->path : "", both ? ":" : "",
                 array ? array : "") < 0) {
        added->name = NULL;
    }
    into->lost |= !added->name || (array && !added->array);
}

static void add_named(const char *names, collector *into) {
    char *copy = strdup(names);
    into->lost |= !copy;
    for (char *rest = copy; rest;) {
        add_layer(strsep(&rest, ","), into);
    }
    free(copy);
}

static jampa_status add_file(const char *names, collector *into) {
    if (!names) {
        add_layer(NULL, into);
        return JAMPA_OK;
    }
    /* A name in a text file would be one column, so the file is opened in any case. */
    bool every = strcmp(names, "all") == 0;
    read_problem problem;
    if (!visit_matrices(into->path, every ? add_layer : NULL, into, &problem)) {
        return complain(problem.status, "%s", problem.message);
    }
    if (!every) {
        add_named(names, into);
    }
    return JAMPA_OK;
}

jampa_status list_layers(const invocation *run, layer_list *list) {
    *list = (layer_list){0};
    collector into = {.run = run, .list = list};
    jampa_status status = arg_conflict(run, "layers", "features");
    for (size_t i = 0; i < run->file_count && status == JAMPA_OK; i++) {
        into.path = run->files[i];
        status = add_file(arg_text(run, "layers"), &into);
    }
    return status == JAMPA_OK && into.lost ? out_of_memory() : status;
}

void free_layers(layer_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->all[i].array);
        free(list->all[i].name);
    }
    free(list->all);
}
