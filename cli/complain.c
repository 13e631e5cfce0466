#include "complain.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char first[2 * PATH_MAX];

jampa_status complain(jampa_status status, const char *format, ...) {
    if (!first[0]) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(first, sizeof first, format, arguments);
        va_end(arguments);
    }
    return status;
}

const char *complaint(void) {
    return first[0] ? first : NULL;
}

void *or_exit(void *allocated) {
    if (!allocated) {
        (void)fputs("jampa: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return allocated;
}
