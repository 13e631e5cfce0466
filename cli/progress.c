#include "progress.h"

#include "output/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool on_screen;
static char held_notes[1 << 13];

bool progress_show(const jampa_request *request, const char *line) {
    if (*line) {
        progress_release_notes(true);
    }
    if (*line && isatty(STDERR_FILENO)) {
        (void)fprintf(stderr, "\r%s %s\033[K", request->command->name, line);
        on_screen = true;
    }
    return true;
}

void progress_note(const jampa_request *request, const char *line) {
    (void)request;
    static const char opening[] = "jampa: note: ";
    char *shown = legible(line, true);
    if (shown && strlen(held_notes) + sizeof opening + strlen(shown) >= sizeof held_notes) {
        progress_release_notes(true);
    }
    size_t used = strlen(held_notes);
    (void)snprintf(held_notes + used, sizeof held_notes - used, "%s%s\n", opening,
                   shown ? shown : "out of memory");
    free(shown);
}

void progress_release_notes(bool shows) {
    if (shows && *held_notes) {
        progress_clear();
        (void)fputs(held_notes, stderr);
    }
    *held_notes = '\0';
}

void progress_clear(void) {
    if (on_screen) {
        (void)fputs("\r\033[K", stderr);
        on_screen = false;
    }
}
