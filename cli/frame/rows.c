/* Where a run's rows and plot go. */
#include "frame/invocation.h"
#include "frame/ranks.h"
#include "frame/safe_file.h"

#include <string.h>
#include <sys/stat.h>

static bool same_file(const char *one, const char *other) {
    struct stat a, b;
    return !is_stream(one) &&
           (strcmp(one, other) == 0 || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
                                        a.st_dev == b.st_dev && a.st_ino == b.st_ino));
}

static bool used_elsewhere(const invocation *run, const argument *output) {
    bool used = false;
    for (size_t i = 0; i < run->file_count; i++) {
        used |= same_file(output->text, run->files[i]);
    }
    for (const argument *each = run->arguments; each < run->arguments + run->argument_count;
         each++) {
        option_kind kind = each->declared->kind;
        used |= each != output && each->given &&
                (kind == OPTION_INPUT_FILE || kind == OPTION_OUTPUT_FILE) &&
                same_file(output->text, each->text);
    }
    return used;
}

static jampa_status check_output(const invocation *run, const argument *output) {
    if (used_elsewhere(run, output)) {
        return complain(JAMPA_BAD_INPUT,
                        "--%s would replace '%s', which this run also uses: choose another name",
                        output->declared->name, output->text);
    }
    return ranks_is_writer() ? safe_file_check(output->text) : JAMPA_OK;
}

static table_format asked_format(const invocation *run) {
    return arg_given(run, "format") ? (table_format)arg_int(run, "format") : FORMAT_BY_ENDING;
}

jampa_status prepare_outputs(invocation *run) {
    jampa_status status = JAMPA_OK;
    for (size_t i = 0; i < run->argument_count && status == JAMPA_OK; i++) {
        const argument *each = &run->arguments[i];
        if (each->given && each->declared->kind == OPTION_OUTPUT_FILE) {
            status = check_output(run, each);
        }
    }
    if (status == JAMPA_OK && run->command->layouts) {
        table_format format = asked_format(run);
        status = table_format_for(arg_text(run, "output"), &format);
    }
    if (status == JAMPA_OK && arg_given(run, "plot") && ranks_is_writer()) {
        status = figure_open(&run->figure, arg_text(run, "plot"));
    }
    return ranks_agree(status);
}

static bool has_column(const column *columns, const char *key) {
    while (columns->key && strcmp(columns->key, key) != 0) {
        columns++;
    }
    return columns->key != NULL;
}

jampa_status begin_rows(invocation *run, const layout *shape) {
    column columns[MAX_OPTIONS + MAX_COLUMNS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < run->argument_count; i++) {
        const char *key = option_key(run->arguments[i].declared);
        if (run->arguments[i].list.count > 1 && !has_column(shape->columns, key)) {
            columns[count++].key = key;
        }
    }
    for (size_t i = 0; i < MAX_COLUMNS && shape->columns[i].key; i++) {
        columns[count++] = shape->columns[i];
    }
    run->layout = shape;
    jampa_status status =
        table_create(&run->table, arg_text(run, "output"), asked_format(run), columns);
    status = status || !run->figure ? status : chart_begin(run);
    return ranks_agree(status);
}

static void put_argument(invocation *run, const argument *each) {
    const char *key = option_key(each->declared);
    const cell *target = table_cell(run->table, key);
    if (!target || target->kind != CELL_UNSET) {
        return;
    }
    if (each->declared->kind == OPTION_TEXT) {
        put_text(run->table, key, each->text);
        return;
    }
    double value = argument_value(each, run->row);
    const char *name = option_word(each->declared, value);
    if (name) {
        put_text(run->table, key, name);
    } else if (each->declared->kind == OPTION_INTEGERS) {
        put_integer(run->table, key, (long long)value);
    } else {
        put_exact(run->table, key, value);
    }
}

void end_row(invocation *run) {
    for (size_t i = 0; i < run->argument_count; i++) {
        const argument *each = &run->arguments[i];
        if (each->list.count || (each->given && each->declared->kind == OPTION_TEXT)) {
            put_argument(run, each);
        }
    }
    if (run->figure) {
        chart_row(run);
    }
    table_end_row(run->table);
}

jampa_status flush_rows(invocation *run) {
    jampa_status status = table_flush(run->table, run->row + 1 < run->rows);
    bool plot_still_wanted = run->figure && table_reader_left(run->table);
    return plot_still_wanted ? JAMPA_OK : status;
}

jampa_status keep_worst(invocation *run, jampa_status worst, jampa_status status,
                        const jampa_call *call) {
    if (status > worst) {
        memcpy(run->call.message, call->message, sizeof call->message);
    }
    return worse(worst, status);
}

jampa_status finish_outputs(invocation *run, jampa_status status) {
    jampa_status written = table_finish(run->table, status);
    return worse(written, figure_close(run->figure, status));
}
