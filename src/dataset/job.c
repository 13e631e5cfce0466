#include "dataset/job.h"

#include <string.h>

enum { NAMES_SHOWN = 10, NAMES_WIDTH = 160 };

void *jp_take_matrix(jp_job *job, size_t rows, size_t columns, size_t size) {
    double bytes = (double)rows * (double)columns * (double)size;
    if (!jp_could_hold(bytes)) {
        JP_REFUSE(job, "a matrix of %zu x %zu needs %.0f GB, more than this machine has", rows,
                  columns, bytes / 1e9);
    }
    return jp_resize(&job->scope, NULL, bytes);
}

void jp_refuse_faults(jp_job *job) {
    jp_give_up(&job->scope, JAMPA_BAD_INPUT, "%s%s", job->faults.text,
               job->guess ? job->guess : "");
}

void jp_refuse_any_faults(jp_job *job) {
    if (job->faults.text[0]) {
        jp_refuse_faults(job);
    }
}

const char *jp_option(jp_job *job, const char *name) {
    if (!job->loader.keywords) {
        return JP_TEXT(job, "--%s", name);
    }
    char *keyword = JP_TEXT(job, "%s", strcmp(name, "labels") == 0 ? "y" : name);
    for (char *dash = keyword; (dash = strchr(dash, '-'));) {
        *dash = '_';
    }
    return keyword;
}

const char *jp_setting(jp_job *job, const char *name, const char *value) {
    return JP_TEXT(job, job->loader.keywords ? "%s='%s'" : "%s %s", jp_option(job, name), value);
}

void jp_names_add(jp_names *names, const char *name) {
    if (names->count++ < NAMES_SHOWN && strlen(names->line.text) < NAMES_WIDTH) {
        jp_append(&names->line, ", ", "'%.*s'", NAMES_WIDTH, name);
        names->shown++;
    }
}

const char *jp_names_text(jp_job *job, const jp_names *names) {
    return names->count == names->shown
               ? JP_TEXT(job, "%s", names->line.text)
               : JP_TEXT(job, "%s and %zu more", names->line.text, names->count - names->shown);
}

const char *jp_count(jp_job *job, size_t count, const char *noun) {
    const char *plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";
    return JP_TEXT(job, "%zu %s%s", count, noun, count == 1 ? "" : plural);
}

void jp_tell_left_out(jp_job *job, const jp_names *names, const char *reason) {
    if (names->count) {
        jp_append(&job->left_out, ", ", "%s (%s)", jp_names_text(job, names), reason);
    }
}

void jp_tell_count_left_out(jp_job *job, size_t count, const char *noun, const char *reason) {
    if (count) {
        jp_append(&job->left_out, ", ", "%s (%s)", jp_count(job, count, noun), reason);
    }
}

char **jp_split_list(jp_job *job, const char *list) {
    char **items = JP_TAKE(job, strlen(list) + 2, char *);
    char *out = JP_TAKE(job, strlen(list) + 1, char);
    for (size_t count = 0;; list++, out++) {
        items[count++] = out;
        list += strspn(list, " ");
        bool is_quoted = *list == '"';
        for (list += is_quoted; *list && (is_quoted || *list != ','); list++) {
            if (is_quoted && *list == '"' && list[1] != '"') {
                is_quoted = false;
            } else {
                *out++ = *list;
                list += is_quoted && *list == '"';
            }
        }
        if (!*list) {
            return items;
        }
    }
}
