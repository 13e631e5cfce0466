#include "analysis/structure/shuffle.h"

#include "numerics/legs.h"
#include "platform/blas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOMENT_SHUFFLES = 256,
    /* Contrasts in one matrix product, and the entries that they may fill if that is more. */
    MOST_CONTRASTS = 128,
    FEWEST_CONTRASTS = 16,
    CONTRAST_ENTRIES = 1 << 22,
    /* Beyond this many classes it is faster to add each unit to its own class's sum. */
    MULTIPLIED_CLASSES = 12
};

/* Labellings that tie, as symmetric ones do, must count as ties whatever the rounding. */
static const double tie_tolerance = 2e-5;

typedef struct {
    double mean, deviation, skew;
} moments;

typedef struct {
    int32_t *of_unit;
    float *members, *sums;
    double *room;
    jp_lengths *lengths;
    jp_statistics *found;
    int64_t *as_good;
} worker_room;

typedef struct {
    const jp_unit_table *table;
    const jp_shuffles *shuffles;
    size_t first_class, classes, results, batch;
    jp_statistics *samples; /* MOMENT_SHUFFLES × results */
    moments *laws;          /* results × JP_STATISTICS */
    jp_shuffled *observed;
    worker_room *rooms;
} test;

double jp_shuffle_cost(const jp_partition *parts, size_t columns) {
    double width = (double)(columns + (columns < parts->rows ? columns : parts->rows));
    double classes = parts->class_count > 2 ? (double)parts->class_count : 1;
    return (double)parts->count * (width * fmin(classes, MULTIPLIED_CLASSES) + 100) +
           20 * classes * width;
}

static void sum_classes(const test *own, const worker_room *room, size_t count) {
    const jp_unit_table *table = own->table;
    size_t units = table->parts->count;
    if (own->classes > MULTIPLIED_CLASSES) {
        memset(room->sums, 0, count * own->classes * table->width * sizeof *room->sums);
        for (size_t i = 0; i < count * units; i++) {
            size_t contrast = i / units * own->classes + (size_t)room->of_unit[i];
            cblas_saxpy((int)table->width, 1, table->values + i % units * table->width, 1,
                        room->sums + contrast * table->width, 1);
        }
        return;
    }
    for (size_t contrast = 0; contrast < count * own->classes; contrast++) {
        const int32_t *of_unit = room->of_unit + contrast / own->classes * units;
        int32_t class = (int32_t)(own->first_class + contrast % own->classes);
        for (size_t unit = 0; unit < units; unit++) {
            room->members[contrast * units + unit] = (float)(of_unit[unit] == class);
        }
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)(count * own->classes),
                (int)table->width, (int)units, 1, room->members, (int)units, table->values,
                (int)table->width, 0, room->sums, (int)table->width);
}

/* The statistics of the room's first `count` labellings. The fits of all classes add up. */
static void measure(const test *own, const worker_room *room, size_t count, jp_statistics *found) {
    const jp_unit_table *table = own->table;
    sum_classes(own, room, count);
    for (size_t i = 0; i < count; i++, found += own->results) {
        if (i == 0 || !table->even) {
            jp_contrast_lengths(table, room->of_unit + i * table->parts->count, room->room,
                                room->lengths);
        }
        jp_statistics all = {0};
        for (size_t k = 0; k < own->classes; k++) {
            found[k] = jp_statistics_of(table, room->sums + (i * own->classes + k) * table->width,
                                        room->lengths[own->first_class + k]);
            for (int penalty = 0; penalty < JP_PENALTIES; penalty++) {
                all.of[penalty] += found[k].of[penalty];
            }
            all.fit += found[k].fit;
            all.length += found[k].length;
        }
        if (own->results > 1) {
            found[own->classes] = all;
        }
    }
}

static size_t draw_batch(const test *own, const worker_room *room, uint64_t use, size_t batch,
                         size_t total) {
    const jp_partition *parts = own->table->parts;
    size_t first = batch * own->batch,
           count = total - first < own->batch ? total - first : own->batch;
    for (size_t i = 0; i < count; i++) {
        jp_random random = jp_random_stream(own->shuffles->seed, use, first + i);
        jp_partition_shuffle(parts, &random, room->of_unit + i * parts->count);
    }
    return count;
}

/* By Wilson and Hilferty's normal law for the cube root of a gamma variable. It rises with the
 * value, which is all that the test's validity needs. */
static double surprise(const moments *law, double value) {
    double x = (value - law->mean) / law->deviation;
    double z = (cbrt(1 + law->skew * x / 2) - 1) * 6 / law->skew + law->skew / 6;
    return z * fabs(z) / 2;
}

/* The sum over all classes is given as many false alarms as the single classes have together. */
static double score_of(const test *own, size_t result, const jp_statistics *found, double scale) {
    double best = -INFINITY;
    for (int statistic = 0; statistic < JP_STATISTICS; statistic++) {
        const moments *law = &own->laws[result * JP_STATISTICS + statistic];
        if (law->deviation > 0) {
            best = fmax(best, surprise(law, scale * found->of[statistic]));
        }
    }
    return best + (result == own->classes ? log((double)own->classes) : 0);
}

static jampa_status sample_moments(size_t batch, int worker, void *data, jampa_call *call) {
    (void)call;
    const test *own = data;
    const worker_room *room = &own->rooms[worker];
    measure(own, room, draw_batch(own, room, JP_FOR_MOMENTS, batch, MOMENT_SHUFFLES),
            own->samples + batch * own->batch * own->results);
    return JAMPA_OK;
}

static moments moments_of(const test *own, size_t result, int statistic) {
    double mean = 0, squares = 0, cubes = 0;
    for (size_t i = 0; i < MOMENT_SHUFFLES; i++) {
        mean += own->samples[i * own->results + result].of[statistic] / MOMENT_SHUFFLES;
    }
    for (size_t i = 0; i < MOMENT_SHUFFLES; i++) {
        double excess = own->samples[i * own->results + result].of[statistic] - mean;
        squares += excess * excess / MOMENT_SHUFFLES;
        cubes += excess * excess * excess / MOMENT_SHUFFLES;
    }
    /* A statistic that hardly varies would turn its rounding into a surprise. */
    double deviation = fmax(sqrt(squares), 5 * tie_tolerance * mean);
    return (moments){mean, deviation, fmin(fmax(cubes / pow(deviation, 3), 0.05), 3)};
}

static jampa_status observe(size_t index, int worker, void *data, jampa_call *call) {
    (void)index, (void)worker, (void)call;
    const test *own = data;
    const worker_room *room = own->rooms;
    memcpy(room->of_unit, own->table->parts->classes, own->table->parts->count * sizeof(int32_t));
    measure(own, room, 1, room->found);
    for (size_t result = 0; result < own->results; result++) {
        for (int statistic = 0; statistic < JP_STATISTICS; statistic++) {
            own->laws[result * JP_STATISTICS + statistic] = moments_of(own, result, statistic);
        }
        double mean_fit = 0, mean_length = 0;
        for (size_t i = 0; i < MOMENT_SHUFFLES; i++) {
            mean_fit += own->samples[i * own->results + result].fit / MOMENT_SHUFFLES;
            mean_length += own->samples[i * own->results + result].length / MOMENT_SHUFFLES;
        }
        const jp_statistics *found = &room->found[result];
        bool explained = found->length == 0;
        /* A contrast that is longer than the shuffles' has a larger fit for that alone. */
        own->observed[result] = (jp_shuffled){
            .score = explained ? -INFINITY : score_of(own, result, found, 1 - tie_tolerance),
            .loss = explained ? 1 : 1 - found->fit / found->length,
            .mean_loss = mean_length > 0 ? 1 - mean_fit / mean_length : 1,
            .fit = (1 - tie_tolerance) * found->fit * fmin(mean_length / found->length, 1),
            .explained = explained};
    }
    return JAMPA_OK;
}

static jampa_status run_batch(size_t batch, int worker, void *data, jampa_call *call) {
    (void)call;
    const test *own = data;
    const worker_room *room = &own->rooms[worker];
    size_t count = draw_batch(own, room, JP_FOR_SHUFFLES, batch, (size_t)own->shuffles->count);
    measure(own, room, count, room->found);
    for (size_t i = 0; i < count; i++) {
        float *best = &own->shuffles->scores[batch * own->batch + i];
        for (size_t result = 0; result < own->results; result++) {
            double score = score_of(own, result, &room->found[i * own->results + result], 1);
            room->as_good[result] += score >= own->observed[result].score;
            *best = fmaxf(*best, (float)score);
        }
    }
    return JAMPA_OK;
}

static bool open_room(const test *own, worker_room *room) {
    size_t units = own->table->parts->count, classes = own->table->parts->class_count;
    size_t contrasts = own->batch * own->classes;
    *room = (worker_room){
        calloc(own->batch * units, sizeof(int32_t)),
        calloc(own->classes > MULTIPLIED_CLASSES ? 1 : contrasts * units, sizeof(float)),
        calloc(contrasts * own->table->width, sizeof(float)),
        calloc(3 * classes, sizeof(double)),
        calloc(classes, sizeof(jp_lengths)),
        calloc(own->batch * own->results, sizeof(jp_statistics)),
        calloc(own->results, sizeof(int64_t))};
    return room->of_unit && room->members && room->sums && room->room && room->lengths &&
           room->found && room->as_good;
}

static void close_room(const test *own, worker_room *room) {
    for (size_t result = 0; room->as_good && result < own->results; result++) {
        own->observed[result].as_good += room->as_good[result];
    }
    free(room->of_unit);
    free(room->members);
    free(room->sums);
    free(room->room);
    free(room->lengths);
    free(room->found);
    free(room->as_good);
}

jampa_status jp_shuffle_test(const jp_unit_table *table, const jp_shuffles *shuffles,
                             jp_shuffled *results, jampa_call *call) {
    bool two = table->parts->class_count == 2;
    size_t classes = two ? 1 : table->parts->class_count;
    double entries = (double)(table->parts->count + table->width);
    double contrasts = fmin(fmax(CONTRAST_ENTRIES / entries, FEWEST_CONTRASTS), MOST_CONTRASTS);
    test own = {table,
                shuffles,
                two,
                classes,
                classes + !two,
                (size_t)fmax(contrasts / (double)classes, 1),
                .observed = results};
    size_t trials = (MOMENT_SHUFFLES + own.batch - 1) / own.batch;
    size_t batches = ((size_t)shuffles->count + own.batch - 1) / own.batch;
    size_t workers = (size_t)jp_workers(trials + batches, call);
    own.samples = calloc(MOMENT_SHUFFLES * own.results, sizeof *own.samples);
    own.laws = calloc(own.results * JP_STATISTICS, sizeof *own.laws);
    own.rooms = calloc(workers, sizeof *own.rooms);
    bool made = own.samples && own.laws && own.rooms;
    for (size_t worker = 0; made && worker < workers; worker++) {
        made = open_room(&own, &own.rooms[worker]);
    }
    jp_legs legs = {.call = call, .total = (double)(trials + batches)};
    jampa_status status = made
                              ? jp_leg_for_each(&legs, (double)trials, trials, sample_moments, &own)
                              : jp_fail(call, JAMPA_NO_MEMORY, "no memory for the shuffles");
    status = status ? status : jp_leg_for_each(&legs, 0, 1, observe, &own);
    status = status ? status : jp_leg_for_each(&legs, (double)batches, batches, run_batch, &own);
    for (size_t worker = 0; own.rooms && worker < workers; worker++) {
        close_room(&own, &own.rooms[worker]);
    }
    free(own.samples);
    free(own.laws);
    free(own.rooms);
    return status;
}
