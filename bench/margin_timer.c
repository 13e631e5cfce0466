/* Times jampa_margin without a process around it, on signed patterns in a file of raw doubles.
 * Usage: margin_timer FILE ROWS COLUMNS EFFORT. Prints the fastest seconds and the margin. */
#include <jampa/margin.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const double BUDGET_SECONDS = 0.5;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int report(const jampa_data *data, double effort) {
    jampa_margin_options options = jampa_margin_defaults();
    options.effort = effort;
    jampa_margin_result result;
    double fastest = INFINITY;
    for (double end = now() + BUDGET_SECONDS, start; (start = now()) < end;) {
        if (jampa_margin(data, &options, &result, NULL, &(jampa_call){.threads = 1}) != JAMPA_OK) {
            return 1;
        }
        fastest = fmin(fastest, now() - start);
    }
    printf("%.6g %.17g\n", fastest, result.margin);
    return 0;
}

int main(int count, char **words) {
    FILE *file = count == 5 ? fopen(words[1], "rb") : NULL;
    if (!file) {
        return 2;
    }
    jampa_data data = {.rows = strtoul(words[2], NULL, 10), .columns = strtoul(words[3], NULL, 10)};
    size_t size = data.rows * data.columns;
    double *patterns = malloc(size * sizeof *patterns);
    data.features = patterns;
    bool read = patterns && fread(patterns, sizeof *patterns, size, file) == size;
    int status = read ? report(&data, strtod(words[4], NULL)) : 2;
    free(patterns);
    (void)fclose(file);
    return status;
}
