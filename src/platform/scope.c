#include "platform/scope.h"

#include "platform/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SUBJECT_SHOWN = 200, SURELY_HELD = 1 << 24 };

typedef struct jampa_holdings {
    struct jampa_holdings *next;
    void *thing;
    void (*release)(void *);
} holding;

jampa_status jp_attempt(jp_scope *scope, void (*work)(void *), void *argument) {
    jmp_buf here, *outer = scope->escape;
    scope->escape = &here;
    if (_setjmp(here) == 0) {
        work(argument);
        scope->failure = JAMPA_OK;
    }
    scope->escape = outer;
    return scope->failure;
}

void jp_pass_on(jp_scope *scope, jampa_status status) {
    if (status) {
        scope->failure = status;
        _longjmp(*scope->escape, 1);
    }
}

/* A user's text must not break the line or steer the terminal. */
static void write_clause(jp_line *line, const char *separator, const char *format,
                         va_list arguments) {
    char *start = strchr(line->text, '\0'), *end = line->text + sizeof line->text;
    (void)snprintf(start, (size_t)(end - start), "%s", *line->text ? separator : "");
    start = strchr(start, '\0');
    (void)vsnprintf(start, (size_t)(end - start), format, arguments);
    for (char *c = start; *c; c++) {
        *c = (char)((unsigned char)*c < ' ' || *c == '\x7f' ? '?' : *c);
    }
}

void jp_append(jp_line *line, const char *separator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_clause(line, separator, format, arguments);
    va_end(arguments);
}

void jp_give_up(jp_scope *scope, jampa_status status, const char *format, ...) {
    jp_line line = {""};
    const char *subject = scope->subject ? scope->subject : "";
    size_t length = strlen(subject);
    jp_append(&line, "", "%s", subject + (length > SUBJECT_SHOWN ? length - SUBJECT_SHOWN : 0));
    va_list arguments;
    va_start(arguments, format);
    write_clause(&line, ": ", format, arguments);
    va_end(arguments);
    if (scope->call) {
        memcpy(scope->call->message, line.text, sizeof line.text);
    }
    scope->failure = status;
    _longjmp(*scope->escape, 1);
}

void jp_run_out(jp_scope *scope) {
    jp_give_up(scope, JAMPA_NO_MEMORY, "not enough memory for the data");
}

void *jp_hold(jp_scope *scope, void *thing, void (*release)(void *)) {
    holding *link = thing ? malloc(sizeof *link) : NULL;
    if (!link) {
        release(thing);
        jp_run_out(scope);
    }
    *link = (holding){scope->holdings, thing, release};
    scope->holdings = link;
    return thing;
}

void jp_release_holdings(holding *holdings) {
    while (holdings) {
        holding *next = holdings->next;
        holdings->release(holdings->thing);
        free(holdings);
        holdings = next;
    }
}

static holding *unlink_holding(jp_scope *scope, const void *thing) {
    holding **link = &scope->holdings;
    while ((*link)->thing != thing) {
        link = &(*link)->next;
    }
    holding *found = *link;
    *link = found->next;
    found->next = NULL;
    return found;
}

void jp_drop(jp_scope *scope, const void *thing) {
    jp_release_holdings(thing ? unlink_holding(scope, thing) : NULL);
}

bool jp_could_hold(double bytes) {
    return bytes <= SURELY_HELD ||
           (bytes <= jp_physical_memory() && bytes <= (double)PTRDIFF_MAX / 2);
}

static size_t checked_size(jp_scope *scope, double bytes) {
    if (!jp_could_hold(bytes)) {
        jp_give_up(scope, JAMPA_BAD_INPUT, "an array needs %.3g GB, more than this machine has",
                   bytes / 1e9);
    }
    return bytes > 0 ? (size_t)bytes : 1;
}

void *jp_take_zeros(jp_scope *scope, size_t count, size_t size) {
    return jp_hold(scope, calloc(checked_size(scope, (double)count * (double)size), 1), free);
}

/* The block moves to the front of the list, so one that keeps growing is found at once. */
void *jp_resize(jp_scope *scope, void *block, double bytes) {
    size_t size = checked_size(scope, bytes);
    if (!block) {
        return jp_hold(scope, jp_allocate_large(size), free);
    }
    holding *link = unlink_holding(scope, block);
    link->next = scope->holdings;
    scope->holdings = link;
    if (!(block = realloc(block, size))) {
        jp_run_out(scope);
    }
    jp_prefer_huge_pages(block, size);
    return link->thing = block;
}

char *jp_text(jp_scope *scope, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return jp_hold(scope, length < 0 ? NULL : text, free);
}
