/* The files that a run reads. */
#include "invocation.h"
#include "read/read.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    invocation *run;
    const char *path;
} collector;

/* The options about a table's lines are for the file of the features alone. */
static jampa_status open_file(const jampa_loader *loader, const char *path, jampa_source **source,
                              jampa_call *call) {
    const invocation *run = loader->user;
    read_settings settings = {.is_list = loader->is_list,
                              .decimal_mark = (char)argument_number(run, "decimal", 0)};
    if (loader->is_main && argument_text(run, "header")) {
        settings.header = argument_number(run, "header", 0) != 0 ? HEADER_YES : HEADER_NO;
    }
    if (loader->is_main) {
        settings.skip = (size_t)argument_number(run, "skip", 0);
        settings.sheet = argument_text(run, "sheet");
    }
    return read_source(path, settings, source, call);
}

static void add_input(const char *array, void *user) {
    const collector *into = user;
    invocation *run = into->run;
    size_t index = run->request.input_count++;
    run->inputs = or_exit(realloc(run->inputs, (index + 1) * sizeof *run->inputs));
    run->inputs[index] = (input){into->path, array ? or_exit(strdup(array)) : NULL};
}

/* `arrays` is what --layers says, or null. */
static jampa_status add_file(const char *arrays, collector *into, jampa_call *call) {
    invocation *run = into->run;
    if (arrays && strcmp(arrays, "all") == 0) {
        jampa_dataset_options taken = {argument_text(run, "labels"), argument_text(run, "groups"),
                                       .confounds = argument_text(run, "confounds")};
        return jampa_list_layers(&run->loader, into->path, &taken, add_input, into, call);
    }
    char *copy = arrays ? or_exit(strdup(arrays)) : NULL, *rest = copy;
    do {
        add_input(strsep(&rest, ","), into);
    } while (rest);
    free(copy);
    return JAMPA_OK;
}

static void name_inputs(invocation *run) {
    const char **names = or_exit(calloc(run->request.input_count + 1, sizeof *names));
    for (size_t i = 0; i < run->request.input_count; i++) {
        const input *each = &run->inputs[i];
        char both[2 * PATH_MAX];
        (void)snprintf(both, sizeof both, "%s:%s", each->path, each->array ? each->array : "");
        names[i] = !each->array          ? each->path
                   : run->file_count > 1 ? or_exit(strdup(both))
                                         : each->array;
    }
    run->request.input_names = names;
}

/* The i-th item of a list that has one for each input, copied into `item`; or else the whole. */
static const char *own_item(const char *list, size_t index, size_t count, char item[PATH_MAX]) {
    const char *start = list;
    size_t items = 1;
    for (const char *comma = list; comma && (comma = strchr(comma, ',')); comma++) {
        start = items++ == index ? comma + 1 : start;
    }
    if (items != count || count == 1 || access(list, F_OK) == 0) {
        return list;
    }
    (void)snprintf(item, PATH_MAX, "%.*s", (int)strcspn(start, ","), start);
    return item;
}

static jampa_status load(const jampa_request *request, size_t index,
                         const jampa_dataset_options *options, jampa_dataset *data,
                         jampa_call *call) {
    const invocation *run = (const invocation *)request;
    char labels[PATH_MAX], groups[PATH_MAX];
    jampa_dataset_options own = *options;
    own.labels = own_item(own.labels, index, request->input_count, labels);
    own.groups = own_item(own.groups, index, request->input_count, groups);
    own.layer = run->inputs[index].array;
    return jampa_dataset_open(&run->loader, run->inputs[index].path, &own, data, call);
}

/* A file whose name looks like a list is reached as ./NAME. */
static jampa_status read_list(invocation *run, size_t index, jampa_call *call) {
    const jampa_option *option = run->options.at[index];
    jampa_argument *argument = &run->request.arguments[index];
    const char *text = argument->text;
    if (option->kind != JAMPA_OPTION_LIST || !option->reads_file || !text ||
        (text[strspn(text, "0123456789+-.eE,: ")] == '\0' && strcmp(text, "-") != 0)) {
        return JAMPA_OK;
    }
    jampa_status status =
        jampa_number_list(&run->loader, text, (double **)&argument->values, &argument->count, call);
    return status ? complain(status, "--%s: %s", option->name, call->message) : JAMPA_OK;
}

jampa_status prepare_inputs(invocation *run, jampa_call *call) {
    run->loader = (jampa_loader){.open = open_file, .user = run};
    run->request.load = load;
    run->request.unload = jampa_dataset_free;
    jampa_status status = JAMPA_OK;
    for (size_t i = 0; run->options.at[i] && status == JAMPA_OK; i++) {
        status = read_list(run, i, call);
    }
    const char *arrays = argument_text(run, "layers");
    for (size_t i = 0; i < run->file_count && status == JAMPA_OK; i++) {
        status = add_file(arrays, &(collector){run, run->files[i]}, call);
    }
    if (arrays || run->file_count > 1) {
        name_inputs(run);
    }
    return status;
}
