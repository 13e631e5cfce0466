#include "interrupts.h"

#include <signal.h>
#include <unistd.h>

/* How long work that does not look for a cancellation may hold up Ctrl-C. */
enum { GRACE_SECONDS = 3 };

static volatile sig_atomic_t caught, pipe_closed;

int stopping_signal(void) {
    return caught ? caught : pipe_closed ? SIGPIPE : 0;
}

void note_closed_pipe(void) {
    pipe_closed = true;
}

void obey_signal(void) {
    (void)signal(stopping_signal(), SIG_DFL);
    (void)raise(stopping_signal());
}

static void on_signal(int number) {
    if (number == SIGALRM) {
        obey_signal();
    } else if (!caught) {
        caught = number;
        (void)alarm(GRACE_SECONDS);
    }
}

void catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        /* nohup and background jobs ignore some on purpose. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            (void)sigaction(numbers[i], &action, NULL);
        }
    }
    /* These two then show as failed writes. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool carry_on(double fraction, void *unused) {
    (void)fraction, (void)unused;
    static bool has_begun;
    if (!has_begun) { /* from here on there may be rows worth saving */
        has_begun = true;
        catch_interrupts();
    }
    return !caught;
}
