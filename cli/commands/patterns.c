#include "commands/patterns.h"

#include "read/read.h"

#include <stdlib.h>
#include <string.h>

const option spectrum_option = {.name = "spectrum",
                                .kind = OPTION_INPUT_FILE,
                                .value = "LIST|FILE",
                                .help =
                                    "eigenvalues of the patterns' covariance, with equal weights"};

const option ball_option = {.name = "ball",
                            .kind = OPTION_TEXT,
                            .value = "DIMENSION,RADIUS",
                            .help = "each pattern is a ball, all of which must be satisfied"};

static jampa_status read_numbers(const char *name, const char *text, value_list *list) {
    return option_values(&(option){.name = name, .kind = OPTION_NUMBERS}, text, list);
}

/* A file whose name looks like a list is reached as ./NAME. */
static bool is_list(const char *text) {
    return text[strspn(text, "0123456789+-.eE,: ")] == '\0' && strcmp(text, "-") != 0;
}

static jampa_status read_spectrum(const char *text, jampa_patterns *patterns) {
    value_list list = {0};
    jampa_status status = JAMPA_OK;
    read_problem problem;
    if (is_list(text)) {
        status = read_numbers("spectrum", text, &list);
    } else if (!read_number_list(text, &list.values, &list.count, &problem)) {
        status = complain(problem.status, "--spectrum: %s", problem.message);
    }
    patterns->spectrum = list.values;
    patterns->spectrum_size = list.count;
    return status;
}

static jampa_status read_ball(const char *text, jampa_patterns *patterns) {
    value_list list = {0};
    jampa_status status = read_numbers("ball", text, &list);
    if (status == JAMPA_OK && list.count == 2) {
        patterns->ball_dimension = list.values[0];
        patterns->ball_radius = list.values[1];
    } else if (status == JAMPA_OK) {
        status =
            complain(JAMPA_BAD_INPUT,
                     "--ball cannot be '%.60s': give a dimension and a radius, as in 5,0.3", text);
    }
    free(list.values);
    return status;
}

jampa_status read_patterns(const invocation *run, jampa_patterns *patterns) {
    const char *spectrum = arg_text(run, "spectrum"), *ball = arg_text(run, "ball");
    *patterns = (jampa_patterns){0};
    jampa_status status = spectrum ? read_spectrum(spectrum, patterns) : JAMPA_OK;
    return status || !ball ? status : read_ball(ball, patterns);
}

void free_patterns(jampa_patterns *patterns) {
    free((void *)patterns->spectrum);
}
