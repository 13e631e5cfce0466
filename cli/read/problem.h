/* What the readers tell the user: one line for a refusal, and notes on what they decided. */
#ifndef CLI_READ_PROBLEM_H
#define CLI_READ_PROBLEM_H

#include "read.h"

typedef struct {
    const char *path; /* starts every message */
    read_problem *problem;
    char *notes; /* READ_MESSAGE_SIZE bytes, or null */
} report;

void report_problem(const report *to, jampa_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_note(const report *to, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These are false, so that a reader can return them. */
#define REFUSE(to, ...) (report_problem(to, JAMPA_BAD_INPUT, __VA_ARGS__), false)
#define NO_MEMORY(to) (report_problem(to, JAMPA_NO_MEMORY, "not enough memory to read it"), false)

/* Names for a message: the first few, quoted, and then an ellipsis. Start it as {0}. */
typedef struct {
    size_t count;
    char text[READ_MESSAGE_SIZE / 2];
} name_list;

void name_list_add(name_list *list, const char *name);

#endif
