#include "plot/gnuplot.h"

#include "complain.h"
#include "interrupts.h"
#include "output/safe_file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>

#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

static int spawn(gnuplot *drawer, int input) {
    char *const words[] = {"gnuplot", "--default-settings", NULL};
    const int sources[] = {input, fileno(drawer->picture), fileno(drawer->messages)};
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause) {
        return cause;
    }
    for (int target = STDIN_FILENO; target <= STDERR_FILENO && !cause; target++) {
        cause = posix_spawn_file_actions_adddup2(&actions, sources[target], target);
    }
    cause = cause ? cause : posix_spawnp(&drawer->process, *words, &actions, NULL, words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

jampa_status gnuplot_start(gnuplot *drawer, const char *path) {
    if (!terminal_for(path)) {
        return complain(JAMPA_BAD_INPUT,
                        "cannot tell the format of '%s': end its name in .png, .svg or .pdf", path);
    }
    int ends[2];
    int cause = 0;
    if (!(drawer->picture = tmpfile()) || !(drawer->messages = tmpfile()) || pipe(ends) != 0 ||
        fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0) {
        cause = errno;
    } else {
        drawer->commands = fdopen(ends[1], "w");
        cause = drawer->commands ? spawn(drawer, ends[0]) : errno;
        (void)close(ends[0]);
    }
    if (cause == ENOENT) {
        return complain(JAMPA_FAILED,
                        "plots need gnuplot, which was not found: sudo apt install gnuplot-nox");
    }
    return cause ? complain(JAMPA_FAILED, "cannot start gnuplot: %s", strerror(cause)) : JAMPA_OK;
}

static bool ended_well(gnuplot *drawer) {
    int state = -1;
    if (drawer->commands) {
        (void)fclose(drawer->commands);
    }
    if (drawer->process > 0) {
        (void)waitpid(drawer->process, &state, 0);
    }
    drawer->commands = NULL;
    drawer->process = 0;
    return state == 0;
}

static jampa_status quote_last_message(gnuplot *drawer, const char *path) {
    char line[JAMPA_MESSAGE_SIZE], last[JAMPA_MESSAGE_SIZE] = "it gave no reason";
    rewind(drawer->messages);
    while (fgets(line, sizeof line, drawer->messages)) {
        (void)sscanf(line, " %255[^\n]", last);
    }
    return complain(JAMPA_FAILED, "gnuplot could not draw '%s': %s", path, last);
}

jampa_status gnuplot_save(gnuplot *drawer, const jampa_figure *figure, const char *path) {
    catch_interrupts();
    write_script(drawer->commands, figure, path);
    if (!ended_well(drawer)) {
        return quote_last_message(drawer, path);
    }
    safe_file file;
    if (safe_file_open(&file, path) != JAMPA_OK) {
        return JAMPA_FAILED;
    }
    char block[BUFSIZ];
    rewind(drawer->picture);
    for (size_t size; (size = fread(block, 1, sizeof block, drawer->picture)) > 0;) {
        (void)fwrite(block, 1, size, file.stream);
    }
    int cause = safe_file_flush(&file);
    int closing = safe_file_close(&file, cause ? FILE_DISCARD : FILE_WHOLE);
    cause = cause ? cause : closing;
    return cause ? complain(JAMPA_FAILED, "cannot write %s: %s", path, strerror(cause)) : JAMPA_OK;
}

void gnuplot_stop(gnuplot *drawer) {
    (void)ended_well(drawer);
    if (drawer->picture) {
        (void)fclose(drawer->picture);
    }
    if (drawer->messages) {
        (void)fclose(drawer->messages);
    }
    *drawer = (gnuplot){0};
}
