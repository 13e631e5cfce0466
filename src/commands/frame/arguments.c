/* A request's arguments, checked against the command's declaration and combined into rows. */
#include "commands/frame/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const jp_argument *find(const jp_run *run, const char *name) {
    static const jampa_option undeclared;
    static const jp_argument absent = {.declared = &undeclared};
    /* The linker merges equal literals, so the first pass nearly always finds it. */
    for (size_t i = 0; i < run->argument_count; i++) {
        if (run->arguments[i].declared->name == name) {
            return &run->arguments[i];
        }
    }
    for (size_t i = 0; i < run->argument_count; i++) {
        const char *each = run->arguments[i].declared->name;
        if (*each == *name && strcmp(each, name) == 0) {
            return &run->arguments[i];
        }
    }
    return &absent;
}

static size_t place_of(const jp_run *run, const jp_argument *argument) {
    if (!jp_is_swept(argument) || run->row >= run->rows) {
        return 0;
    }
    if (argument->is.places || argument->is.count == run->rows) {
        return argument->is.places ? argument->is.places[run->row] : run->row;
    }
    return run->row / argument->stride % argument->is.count;
}

static const char *text_of(const jp_run *run, const jp_argument *argument) {
    return argument->is.texts ? argument->is.texts[place_of(run, argument)] : argument->is.text;
}

const jampa_argument *jp_arg(const jp_run *run, const char *name) {
    return &find(run, name)->is;
}

bool jp_arg_given(const jp_run *run, const char *name) {
    return find(run, name)->given;
}

const char *jp_arg_text(const jp_run *run, const char *name) {
    return text_of(run, find(run, name));
}

double jp_arg_number(const jp_run *run, const char *name) {
    const jp_argument *found = find(run, name);
    return found->is.values && found->is.count ? found->is.values[place_of(run, found)] : NAN;
}

int jp_arg_int(const jp_run *run, const char *name) {
    double value = jp_arg_number(run, name);
    return isnan(value) ? 0 : (int)value;
}

size_t jp_arg_matches(const jp_run *run, const char *name, double value) {
    const jampa_argument *argument = jp_arg(run, name);
    size_t count = 0;
    for (size_t i = 0; i < argument->count; i++) {
        count += argument->values[i] == value;
    }
    return count;
}

size_t jp_arg_index(const jp_run *run, const char *name) {
    return place_of(run, find(run, name));
}

jampa_status jp_arg_conflict(jp_run *run, const char *one, const char *other) {
    return jp_arg_given(run, one) && jp_arg_given(run, other)
               ? JP_REFUSE(run, "--%s does not go with --%s: leave one out", one, other)
               : JAMPA_OK;
}

jampa_cell jp_argument_cell(const jp_run *run, const jp_argument *argument) {
    const jampa_option *declared = argument->declared;
    const char *text = NULL;
    if (declared->kind == JAMPA_OPTION_TEXT || declared->kind == JAMPA_OPTION_FUNCTION) {
        text = text_of(run, argument);
    } else if (declared->kind >= JAMPA_OPTION_NUMBERS && argument->is.count) {
        double value = argument->is.values[place_of(run, argument)];
        if (!declared->words || !(text = jp_option_word(declared, value))) {
            bool is_whole = declared->kind == JAMPA_OPTION_INTEGERS;
            return (jampa_cell){.kind = is_whole ? JAMPA_CELL_INTEGER : JAMPA_CELL_EXACT,
                                .number = value == 0 ? 0 : value};
        }
    }
    return (jampa_cell){text ? JAMPA_CELL_TEXT : JAMPA_CELL_UNSET, NAN, .text = text};
}

/* A figure may be drawn long after the caller's arrays have gone. */
static void *copy_of(jp_run *run, const void *items, size_t count, size_t size) {
    void *copy = items ? jp_allocate(run, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static jampa_status take_numbers(jp_run *run, jp_argument *each) {
    jampa_argument *is = &each->is;
    jampa_status status = JAMPA_OK;
    if (is->text && !is->values) {
        double *read = NULL;
        status = jampa_read_values(each->declared, is->text, &read, &is->count, &run->call);
        is->values = copy_of(run, read, is->count, sizeof *read);
        free(read);
        return status;
    }
    if (each->declared->single && is->count != 1) {
        return JP_REFUSE(run, "--%s takes one value, not an array", each->declared->name);
    }
    is->values = is->values ? copy_of(run, is->values, is->count, sizeof(double)) : &is->value;
    for (size_t i = 0; is->values && i < is->count && status == JAMPA_OK; i++) {
        status = jp_check_value(each->declared, is->values[i], &run->call);
    }
    return status;
}

static jampa_status take(jp_run *run, jp_argument *each, const jampa_argument *given) {
    const jampa_option *declared = each->declared;
    jampa_argument *is = &each->is;
    *is = *given;
    each->given = is->text || is->count || is->values || is->texts || is->function;
    if (!each->given && declared->required) {
        return JP_REFUSE(run, "--%s is missing: give %s", declared->name, declared->help);
    }
    if (!each->given && declared->usual) {
        *is = (jampa_argument){.count = 1, .values = declared->usual};
        return JAMPA_OK;
    }
    is->text = is->text ? jp_format(run, "%s", is->text) : each->given ? NULL : declared->fallback;
    is->places = copy_of(run, is->places, run->request->rows, sizeof *is->places);
    const char **texts = is->texts ? jp_allocate(run, is->count + 1, sizeof *texts) : NULL;
    for (size_t i = 0; texts && i < is->count; i++) {
        texts[i] = jp_format(run, "%s", is->texts[i]);
    }
    is->texts = texts;
    bool has_numbers = declared->kind >= JAMPA_OPTION_LIST && (each->given || is->text);
    jampa_status status = has_numbers ? take_numbers(run, each) : JAMPA_OK;
    return run->out_of_memory ? JAMPA_NO_MEMORY : status;
}

static jampa_status combine(jp_run *run) {
    bool is_broadcast = run->request->is_broadcast;
    run->rows = is_broadcast ? run->request->rows : 1;
    for (jp_argument *each = run->arguments + run->argument_count; each-- > run->arguments;) {
        each->stride = is_broadcast ? 1 : run->rows;
        if (jp_is_swept(each) && is_broadcast && each->is.text) {
            return JP_REFUSE(run, "give the values of --%s as an array", each->declared->name);
        }
        if (jp_is_swept(each) && !is_broadcast && (run->rows *= each->is.count) > JAMPA_MAX_ROWS) {
            return JP_REFUSE(run,
                             "these lists and ranges combine to more than the limit of %d rows: "
                             "take larger steps, or split the run",
                             JAMPA_MAX_ROWS);
        }
    }
    return JAMPA_OK;
}

jampa_status jp_arg_supply(jp_run *run, const char *name, const char *text) {
    jp_argument *each = &run->arguments[find(run, name) - run->arguments];
    jampa_status status = take(run, each, &(jampa_argument){.text = text});
    return status ? status : combine(run);
}

jampa_status jp_read_arguments(jp_run *run) {
    size_t count = 0;
    while (count < JAMPA_MAX_OPTIONS && jampa_option_at(run->command, count)) {
        count++;
    }
    run->arguments = jp_allocate(run, count, sizeof *run->arguments);
    jampa_status status = run->arguments ? JAMPA_OK : JAMPA_NO_MEMORY;
    for (size_t i = 0; i < count && status == JAMPA_OK; i++) {
        run->arguments[run->argument_count++].declared = jampa_option_at(run->command, i);
        status = take(run, &run->arguments[i], &run->request->arguments[i]);
    }
    return status ? status : combine(run);
}
