/* How often the intervals cover and the tests cry wolf, and the projection that they all rest on.
 */
#include "testing.h"

#include "analysis/capacity/batch_guess.h"
#include "analysis/capacity/panel.h"
#include "analysis/capacity/projector.h"
#include "numerics/task.h"

#include <string.h>

enum { CLASSES = 3, BLOCK = 3, BLOCKS = 24, ROWS = BLOCK * BLOCKS, COLUMNS = 90, SETS = 100 };

static double features[200 * 300];
static int32_t classes[200];

/* The classes take turns, a block of rows at a time. */
static jampa_capacity_data experiment(uint64_t seed, double signal, double block_effect) {
    for (size_t row = 0; row < ROWS; row++) {
        classes[row] = (int32_t)(row / BLOCK % CLASSES);
        jp_random centre = jp_random_stream(seed, 0, (uint64_t)classes[row]);
        jp_random block = jp_random_stream(seed, 1, row / BLOCK);
        jp_random noise = jp_random_stream(seed, 2, row);
        for (size_t j = 0; j < COLUMNS; j++) {
            features[row * COLUMNS + j] = signal * jp_random_normal(&centre) +
                                          block_effect * jp_random_normal(&block) +
                                          jp_random_normal(&noise);
        }
    }
    return (jampa_capacity_data){.data = {ROWS, COLUMNS, features, classes}};
}

static jampa_capacity_report analyse(jampa_capacity_data data, jampa_capacity_options options) {
    options.method = JAMPA_CAPACITY_CORRELATED;
    options.summary = true;
    jampa_capacity_report report;
    jampa_call call = {.threads = 1};
    if (jampa_capacity_analyse(&data, &options, &report, &call) != JAMPA_OK) {
        fail_msg("%s", call.message);
    }
    return report;
}

TEST(intervals_cover_fresh_data_and_differences_are_rare) {
    const double designs[][2] = {{0, 0}, {0, 0.7}, {0.4, 0}};
    for (size_t d = 0; d < 3; d++) {
        jampa_capacity_report reports[SETS];
        for (size_t k = 0; k < SETS; k++) {
            reports[k] = analyse(experiment(k, designs[d][0], designs[d][1]),
                                 (jampa_capacity_options){.repeats = 20, .samples = 50, .seed = k});
        }
        double covered = 0;
        double alarms = 0;
        for (size_t k = 0; k < (size_t)SETS * SETS; k++) {
            const jampa_capacity_report *one = reports + k / SETS;
            const jampa_capacity_report *other = reports + k % SETS;
            double fresh = other->set.of->value;
            jampa_capacity_difference found;
            assert_int_equal(
                jampa_capacity_compare(one, other, JAMPA_MEASURE_CAPACITY, &found, NULL), JAMPA_OK);
            covered += one != other && one->set.of->low < fresh && fresh < one->set.of->high;
            alarms += found.p < 0.05;
        }
        assert_within(covered / (SETS * (SETS - 1)), 0.95, 0.048);
        assert_within(alarms / (SETS * (SETS - 1)), 0.05, 0.048);
        for (size_t k = 0; k < SETS; k++) {
            jampa_capacity_report_free(reports + k);
        }
    }
}

TEST(shuffles_hold_their_level_and_find_a_signal) {
    enum { TRIALS = 100 };
    const double designs[][2] = {{0, 0}, {0, 0.7}, {0.35, 0.4}};
    for (size_t d = 0; d < 3; d++) {
        double low = 0;
        for (uint64_t k = 0; k < TRIALS; k++) {
            jampa_capacity_report report =
                analyse(experiment(k, designs[d][0], designs[d][1]),
                        (jampa_capacity_options){.shuffles = 4, .samples = 20, .seed = k});
            low += report.set.p < 0.21;
            jampa_capacity_report_free(&report);
        }
        assert_within(low / TRIALS, designs[d][0] > 0 ? 1 : 0.2, 0.12);
    }
}

TEST(reports_that_do_not_match_are_not_compared) {
    jampa_capacity_data data = experiment(0, 1, 0);
    jampa_capacity_report reports[] = {
        analyse(data, (jampa_capacity_options){.repeats = 2, .samples = 4}),
        analyse(data, (jampa_capacity_options){.repeats = 2, .samples = 4, .at_once = 2}),
        analyse(data, (jampa_capacity_options){.samples = 4})};
    jampa_capacity_difference found;
    for (size_t k = 3; k-- > 0;) {
        assert_int_equal(
            jampa_capacity_compare(reports, reports + k, JAMPA_MEASURE_CAPACITY, &found, NULL),
            k ? JAMPA_BAD_INPUT : JAMPA_OK);
        jampa_capacity_report_free(reports + k);
    }
}

static void compare_projections(const jp_panel *panel, double margin, jampa_call *call) {
    const jp_cloud *cloud = &panel->cloud;
    jp_rough_cloud rough;
    assert_true(jp_rough_cloud_open(&rough, cloud));
    jp_projector *projector = jp_projector_new(&rough);
    jp_cloud_solver *solver = jp_cloud_solver_new(cloud->count, cloud->dimension);
    double field[300], signs[200], linear[200], weights[200], exact_weights[200];
    for (uint64_t sample = 0; sample < 6; sample++) {
        jp_random random = jp_random_stream(7, 0, sample);
        jp_panel_draw_signs(panel, JAMPA_DICHOTOMIES_RANDOM, &random, signs);
        jp_random_normals(&random, cloud->dimension, field);
        jp_cloud_products(cloud, field, linear);
        for (size_t i = 0; i < cloud->count; i++) {
            linear[i] = signs[i] * linear[i] + margin;
        }
        double cost = 0, exact = 0;
        bool separable = false, exactly_separable = false;
        jp_cone_problem problem = {.linear = linear, .signs = signs};
        assert_int_equal(jp_project(projector, signs, linear, 0, weights, &cost, call), JAMPA_OK);
        assert_int_equal(jp_cloud_solve(solver, cloud, problem, exact_weights, &exact, call),
                         JAMPA_OK);
        assert_int_equal(isinf(cost), isinf(exact));
        if (!isinf(cost)) {
            assert_close(cost, exact, 1e-7);
            jp_guesser guesser;
            jp_guesser_open(&guesser, cloud, weights);
            if (guesser.inverse) {
                memcpy(weights, linear, sizeof weights);
                assert_true(jp_batch_guess(&guesser, 1, signs, weights));
                (void)jp_project(projector, signs, linear, guesser.height, weights, &cost, call);
                assert_close(cost, exact, 1e-7);
            }
            jp_guesser_close(&guesser);
            (void)jp_projection_separates(projector, signs, linear, weights, margin, &separable,
                                          call);
        }
        (void)jp_cloud_separates(solver, cloud, problem, 0, weights, &exactly_separable, call);
        assert_int_equal(separable, exactly_separable);
    }
    jp_cloud_solver_free(solver);
    jp_projector_free(projector);
    jp_rough_cloud_close(&rough);
}

/* Wide and tall, round and flat, and on both sides of separability. */
static jampa_status try_shape(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    (void)data;
    const size_t widths[] = {300, 130, 85, 40};
    const size_t everyone[] = {0, 1, 2, 3, 4};
    size_t columns = widths[index % 4];
    jp_random random = jp_random_stream(index, 0, 0);
    for (size_t i = 0; i < 200 * columns; i++) {
        classes[i / columns] = (int32_t)(i / columns % 5);
        double size = index / 4 % 2 ? pow((double)(i % columns + 1), -1.5) : 1;
        features[i] =
            size * (jp_random_normal(&random) + (i % columns % 9 == i / columns % 5) * 0.5);
    }
    jp_manifolds set = {.data = {200, columns, features, classes}};
    jp_panel panel;
    assert_int_equal(jp_manifolds_open(&set, &(jampa_capacity_options){0}, call), JAMPA_OK);
    assert_int_equal(jp_panel_open(&panel, &set, NULL, everyone, 5, call), JAMPA_OK);
    compare_projections(&panel, index < 8 ? 0 : 0.2, call);
    jp_panel_close(&panel);
    jp_manifolds_close(&set);
    return JAMPA_OK;
}

TEST(the_projector_agrees_with_the_plain_solver) {
    assert_int_equal(jp_for_each(16, try_shape, NULL, &(jampa_call){.threads = 1}), JAMPA_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_fresh_data_and_differences_are_rare),
        cmocka_unit_test(shuffles_hold_their_level_and_find_a_signal),
        cmocka_unit_test(reports_that_do_not_match_are_not_compared),
        cmocka_unit_test(the_projector_agrees_with_the_plain_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
