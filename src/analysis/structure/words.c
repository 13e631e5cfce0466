/* The verdict in plain words, and the names of the nulls. */
#include <jampa/structure.h>

#include "analysis/structure/verdict.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *jampa_null_name(jampa_null null) {
    static const char *const names[JAMPA_NULL_COUNT] = {
        "isotropic", "covariance", "manifold", "shuffled", "shuffled-bound", "cover", "verdict"};
    return (unsigned)null < JAMPA_NULL_COUNT ? names[null] : "unknown";
}

const char *jampa_shuffling_name(jampa_shuffling shuffling) {
    static const char *const names[] = {"rows", "groups", "within-groups", "blocks",
                                        "distinct-rows"};
    return (unsigned)shuffling <= JAMPA_SHUFFLE_DISTINCT_ROWS ? names[shuffling] : "unknown";
}

__attribute__((format(printf, 2, 3))) static void say(char *text, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, JAMPA_VERDICT_SIZE - used, format, arguments);
    va_end(arguments);
}

/* A small one is a power of ten, which need not fit in a double. A bound is rounded up. */
static void say_chance(char *text, const jampa_structure_test *test) {
    bool is_bound = test->method == JAMPA_METHOD_UPPER_BOUND && test->log10_p < 0;
    const char *how = is_bound                                                    ? "at most "
                      : test->method == JAMPA_METHOD_LARGE_N && test->log10_p < 0 ? "about "
                                                                                  : "";
    if (test->log10_p > -5) {
        say(text, "%s%.2g", how, pow(10, test->log10_p));
    } else {
        double power = test->method == JAMPA_METHOD_LARGE_N ? test->log10_p : ceil(test->log10_p);
        say(text, "%s1e%.0f", *how ? how : "under ", power);
    }
}

static void say_geometry(char *text, const jampa_structure_result *result) {
    static const char *const models[] = {"round Gaussian noise of this size",
                                         "Gaussian noise with the features' covariance",
                                         "the groups' shapes turned at random"};
    static const char *const causes[] = {"The numbers of rows and features",
                                         "The features' covariance", "The groups' shapes"};
    const char *cause = NULL;
    int said = 0;
    for (int null = JAMPA_NULL_ISOTROPIC; null <= JAMPA_NULL_MANIFOLD; null++) {
        const jampa_structure_test *test = &result->tests[null];
        if (!isnan(test->log10_p)) {
            say(text, said++ ? "; " : " The chance of such a margin is ");
            say_chance(text, test);
            say(text, " for %s", models[null]);
            cause = cause || jp_is_significant(test) ? cause : causes[null];
        }
    }
    if (cause) {
        say(text, ". %s alone could give it.", cause);
    } else if (said) {
        say(text, ". That much geometry does not explain it.");
    }
}

static void say_labels(char *text, const jampa_structure_result *result) {
    static const char *const ways[] = {"", " between whole groups", " within groups",
                                       " between the blocks of each group",
                                       " between distinct rows"};
    say(text,
        " Shuffling the labels%s keeps all of the geometry, and takes the soft-margin loss from "
        "%.3g to %.3g on average. ",
        ways[result->shuffling % (sizeof ways / sizeof *ways)], result->loss,
        result->shuffled_loss);
    say(text, result->structured ? "The labels add structure: p is "
                                 : "That is no evidence that the labels add structure: p is ");
    say_chance(text, &result->tests[JAMPA_NULL_VERDICT]);
    say(text, result->negative == JAMPA_REST ? ", allowing for the number of classes." : ".");
    if (!result->structured && jp_is_significant(&result->tests[JAMPA_NULL_COVARIANCE])) {
        say(text, " A Gaussian null can be beaten by the features' geometry alone.");
    }
}

static void say_assumption(char *text, const jampa_structure_result *result) {
    if (result->structured && result->shuffling == JAMPA_SHUFFLE_ROWS) {
        say(text, " This takes the rows to be independent trials, and not groups of them.");
    } else if (result->structured && result->shuffling == JAMPA_SHUFFLE_WITHIN_GROUPS) {
        say(text, " This takes the rows of a group to be independent trials.");
    } else if (!result->structured && result->structured_if_independent) {
        say(text,
            " %s. If each row is an independent trial, say so with the independent-rows "
            "option, and the verdict is structured.",
            result->shuffling == JAMPA_SHUFFLE_BLOCKS
                ? "A group's rows of one class counted as one block"
                : "Equal rows counted as copies of one");
    }
}

void jampa_structure_verdict(const jampa_structure_result *result, char text[JAMPA_VERDICT_SIZE]) {
    text[0] = '\0';
    if (result->positive == JAMPA_REST) {
        say(text, result->structured ? "Structured: at least one class stands out from shuffled "
                                       "labels. Allowing for the number of classes, p is "
                                     : "Not shown to be structured: no class stands out from "
                                       "shuffled labels. Allowing for their number, p is ");
        say_chance(text, &result->tests[JAMPA_NULL_VERDICT]);
        say(text, ".");
        say_assumption(text, result);
        return;
    }
    say(text, "%s. The classes are %sseparable, with margin %.3g.",
        result->structured ? "Structured" : "Not shown to be structured",
        result->separable ? "" : "not ", result->margin);
    say_geometry(text, result);
    say_labels(text, result);
    say_assumption(text, result);
}
