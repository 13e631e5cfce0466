/* Where a run's rows, notes, further sheets and figures go. */
#include "invocation.h"
#include "output/text.h"
#include "progress.h"
#include "ranks/ranks.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool same_file(const char *one, const char *other) {
    struct stat a, b;
    return other && one != other && !is_stream(one) &&
           (strcmp(one, other) == 0 || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
                                        a.st_dev == b.st_dev && a.st_ino == b.st_ino));
}

/* An option may list several files, and name a column after each, as FILE:NAME. */
static bool is_mentioned(const char *path, const char *text) {
    bool found = same_file(path, text);
    for (const char *at = text; at && *at && text != path; at += *at != '\0') {
        char item[PATH_MAX];
        int length = (int)strcspn(at, ",:");
        (void)snprintf(item, sizeof item, "%.*s", length, at);
        found |= same_file(path, item);
        at += strcspn(at, ",");
    }
    return found;
}

static jampa_status check_output(const invocation *run, const char *name, const char *path) {
    bool used = same_file(path, run->rows_path) || same_file(path, run->plot_path);
    for (size_t i = 0; i < run->file_count; i++) {
        used |= same_file(path, run->files[i]);
    }
    const jampa_option *option = NULL;
    for (size_t i = 0; (option = jampa_option_at(run->request.command, i)); i++) {
        used |= (option->reads_file || option->kind == JAMPA_OPTION_FILE) &&
                is_mentioned(path, run->request.arguments[i].text);
    }
    return used ? complain(JAMPA_BAD_INPUT,
                           "--%s would replace '%s', which this run also uses: choose another name",
                           name, path)
                : safe_file_check(path);
}

typedef struct {
    char text[PATH_MAX];
} file_path;

static file_path path_in(const char *folder, const char *name, const char *ending) {
    file_path out;
    (void)snprintf(out.text, sizeof out.text, "%s/%s%s", folder, name, ending);
    return out;
}

static jampa_status prepare_own(invocation *run, const jampa_option *option) {
    const char *path = argument_text(run, option->name);
    if (path && option->kind == JAMPA_OPTION_FILE) {
        jampa_status status = check_output(run, option->name, path);
        return status ? status : table_format_for(path, &(table_format){FORMAT_BY_ENDING});
    }
    if (!path || option->kind != JAMPA_OPTION_FOLDER) {
        return JAMPA_OK;
    }
    if (mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST) {
        return complain(JAMPA_BAD_INPUT, "cannot make the folder '%s': %s; choose another path",
                        path, strerror(errno));
    }
    run->request.drawing = JAMPA_WILL_DRAW;
    return safe_file_check(path_in(path, "table", "").text);
}

static const jampa_sheet *sheet_called(const jampa_sheet *sheet, const char *name) {
    while (sheet && strcmp(sheet->name, name) != 0) {
        sheet = sheet->next;
    }
    return sheet;
}

static jampa_status open_table(invocation *run) {
    return run->table.file.stream ? JAMPA_OK : table_open(&run->table, run->rows_path, run->format);
}

static jampa_status take_rows(const jampa_request *request, const jampa_sheet *sheet, size_t first,
                              bool more_to_come) {
    invocation *run = (invocation *)request;
    progress_release_notes(true);
    if (!ranks_is_writer() || (run->format == FORMAT_TABLE && sheet_called(sheet, "brief"))) {
        return JAMPA_OK;
    }
    jampa_status status = open_table(run);
    status = status ? status : table_write(&run->table, sheet, first, more_to_come);
    bool plot_still_wanted = run->plot_path && run->table.failure == EPIPE;
    return plot_still_wanted ? JAMPA_OK : status;
}

jampa_status prepare_outputs(invocation *run) {
    const char *rows = run->rows_path, *plot = run->plot_path;
    run->request.take_rows = take_rows;
    run->request.drawing = plot ? JAMPA_WILL_DRAW : JAMPA_DRAWS_NOT;
    run->request.show = argument_text(run, "show");
    if (!ranks_is_writer()) {
        return ranks_agree(JAMPA_OK);
    }
    jampa_status status = rows ? check_output(run, "output", rows) : JAMPA_OK;
    status = status || !plot ? status : check_output(run, "plot", plot);
    for (size_t i = 0; !status && run->request.command->options[i]; i++) {
        status = prepare_own(run, run->request.command->options[i]);
    }
    status = status ? status : table_format_for(rows, &run->format);
    run->request.only_brief = run->format == FORMAT_TABLE && !run->request.show;
    return ranks_agree(status || !plot ? status : gnuplot_start(&run->drawer, plot));
}

static jampa_status save_sheet(const jampa_sheet *sheet, const char *path) {
    table rows;
    jampa_status status = table_open(&rows, path, FORMAT_BY_ENDING);
    return table_finish(&rows, status ? status : table_write(&rows, sheet, 0, false));
}

/* Uses `drawer` up, and starts it if need be. */
static jampa_status save_figure(gnuplot *drawer, jampa_report *report, const char *show,
                                const char *path) {
    const jampa_figure *figure = NULL;
    jampa_call call = {0};
    jampa_status status = jampa_report_figure(report, show, &figure, &call);
    status = status            ? complain(status, "cannot draw '%s': %s", path, call.message)
             : drawer->process ? JAMPA_OK
                               : gnuplot_start(drawer, path);
    status = status ? status : gnuplot_save(drawer, figure, path);
    gnuplot_stop(drawer);
    return status;
}

/* The tables come first, so that a missing gnuplot costs only the pictures. */
static jampa_status fill_folder(invocation *run, jampa_report *report, const char *folder) {
    jampa_status status = JAMPA_OK;
    for (const jampa_sheet *each = report->sheets->next; each && !status; each = each->next) {
        status = save_sheet(each, path_in(folder, each->name, "").text);
    }
    for (const jampa_figure *each = report->figures; each && !status; each = each->next) {
        for (int pdf = 0; pdf < 2 && !status; pdf++) {
            status = save_figure(&run->drawer, report, each->name,
                                 path_in(folder, each->name, pdf ? ".pdf" : ".png").text);
        }
    }
    return status;
}

static jampa_status save_files(invocation *run, jampa_report *report) {
    const char *plot = run->plot_path;
    jampa_status status =
        plot ? save_figure(&run->drawer, report, run->request.show, plot) : JAMPA_OK;
    for (const jampa_option *const *each = run->request.command->options; *each; each++) {
        const char *path = argument_text(run, (*each)->name);
        const jampa_sheet *sheet = sheet_called(report->sheets, (*each)->name);
        if (path && sheet && (*each)->kind == JAMPA_OPTION_FILE) {
            status = worse(status, save_sheet(sheet, path));
        } else if (path && (*each)->kind == JAMPA_OPTION_FOLDER) {
            status = worse(status, fill_folder(run, report, path));
        }
    }
    return status;
}

jampa_status finish_outputs(invocation *run, jampa_report *report, jampa_status status) {
    bool is_whole = report && report->sheets && has_result(status) && ranks_is_writer();
    jampa_status written = is_whole ? worse(status, open_table(run)) : status;
    if (is_whole && run->table.file.stream && run->format == FORMAT_TABLE) {
        const jampa_sheet *brief = sheet_called(report->sheets, "brief");
        if (brief) {
            (void)table_write(&run->table, brief, 0, false);
        }
        table_remarks(&run->table, report->remarks);
    }
    written = table_finish(&run->table, written);
    status = is_whole ? worse(written, save_files(run, report)) : written;
    gnuplot_stop(&run->drawer);
    return status;
}
