#include "problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { NAMES_SHOWN = 10, PATH_SHOWN = 300 };

static void write_line(char *line, size_t size, const char *path, const char *format,
                       va_list arguments) {
    size_t length = strlen(path);
    (void)snprintf(line, size, "%s: ", length > PATH_SHOWN ? path + length - PATH_SHOWN : path);
    length = strlen(line);
    (void)vsnprintf(line + length, size - length, format, arguments);
    /* Text from a file must not break the line or steer the terminal. */
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f') {
            *c = '?';
        }
    }
}

void report_problem(const report *to, jampa_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    to->problem->status = status;
    write_line(to->problem->message, READ_MESSAGE_SIZE, to->path, format, arguments);
    va_end(arguments);
}

void report_note(const report *to, const char *format, ...) {
    if (!to->notes) {
        return;
    }
    char line[READ_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    write_line(line, sizeof line, to->path, format, arguments);
    va_end(arguments);
    size_t used = strlen(to->notes);
    if (used + 2 < READ_MESSAGE_SIZE) {
        (void)snprintf(to->notes + used, READ_MESSAGE_SIZE - used, "%.*s\n",
                       (int)(READ_MESSAGE_SIZE - used - 2), line);
    }
}

void name_list_add(name_list *list, const char *name) {
    size_t used = strlen(list->text);
    char *end = list->text + used;
    if (list->count < NAMES_SHOWN) {
        (void)snprintf(end, sizeof list->text - used, "%s'%.40s'", list->count ? ", " : "", name);
    } else if (list->count == NAMES_SHOWN) {
        (void)snprintf(end, sizeof list->text - used, ", ...");
    }
    list->count++;
}
