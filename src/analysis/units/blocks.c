#include "analysis/units/blocks.h"

#include <math.h>
#include <stdlib.h>

/* Standard errors by which neighbours must agree more than shuffled labels would. */
static const double clustering_evidence = 2;

/* A unit is pure with up to this share of stray labels. Where errors fall at random, some units get
 * more, so those may hold a share of the rows too. */
static const double stray_share = 0.2;
static const double impure_share = 0.25;

/* A lone label is a stray if no other within this reach differs from its neighbours. */
enum { STRAY_REACH = 3 };

int32_t *jp_strata_of_units(const jp_partition *parts) {
    int32_t *strata = calloc(parts->count, sizeof *strata);
    for (size_t stratum = 0; strata && stratum < parts->strata; stratum++) {
        for (size_t unit = parts->starts[stratum]; unit < parts->starts[stratum + 1]; unit++) {
            strata[unit] = (int32_t)stratum;
        }
    }
    return strata;
}

bool jp_is_nearly_pure(const jp_partition *parts, const int32_t *classes, bool *pure) {
    double *strays = calloc(parts->count + parts->class_count, sizeof *strays);
    if (!strays) {
        return false;
    }
    double *at_home = strays + parts->count; /* a class's rows in its own units, less the others */
    for (size_t row = 0; row < parts->rows; row++) {
        bool is_stray = classes[row] != parts->classes[parts->unit_of_row[row]];
        strays[parts->unit_of_row[row]] += is_stray;
        at_home[classes[row]] += is_stray ? -1 : 1;
    }
    double impure = 0;
    for (size_t unit = 0; unit < parts->count; unit++) {
        double size = (double)parts->sizes[unit];
        impure += strays[unit] > stray_share * size ? size : 0;
    }
    *pure = impure <= impure_share * (double)parts->rows;
    for (size_t class = 0; class < parts->class_count; class ++) {
        *pure &= at_home[class] >= 0;
    }
    free(strays);
    return true;
}

static bool gather(const jp_partition *points, const int32_t *keys, jp_partition *blocks) {
    int32_t *strata = jp_strata_of_units(points);
    bool made = strata && jp_partition_make(points->count, points->classes, keys, strata, blocks);
    free(strata);
    return made;
}

bool jp_find_cells(const jp_partition *points, jp_partition *blocks) {
    *blocks = (jp_partition){0};
    int32_t *keys = calloc(points->count + points->class_count, sizeof *keys);
    if (!keys) {
        return false;
    }
    int32_t *latest = keys + points->count; /* for each class, one past the point that leads it */
    for (size_t stratum = 0; stratum < points->strata; stratum++) {
        for (size_t i = points->starts[stratum]; i < points->starts[stratum + 1]; i++) {
            int32_t *leader = &latest[points->classes[i]];
            *leader = (size_t)*leader > points->starts[stratum] ? *leader : (int32_t)i + 1;
            keys[i] = *leader;
        }
    }
    bool made = gather(points, keys, blocks);
    free(keys);
    return made;
}

/* The variance is that of Cohen's kappa. `sizes` is a zero for each class, and is left so. */
static bool labels_cluster(const jp_partition *points, double *sizes) {
    double excess = 0, variance = 0;
    for (size_t stratum = 0; stratum < points->strata; stratum++) {
        size_t first = points->starts[stratum], end = points->starts[stratum + 1];
        double count = (double)(end - first), squares = 0, cubes = 0;
        for (size_t i = first; i < end; i++) {
            sizes[points->classes[i]]++;
            excess += i > first && points->classes[i] == points->classes[i - 1];
        }
        for (size_t i = first; i < end; i++) {
            double share = sizes[points->classes[i]] / count;
            squares += share * share;
            cubes += share * share * share;
            sizes[points->classes[i]] = 0;
        }
        excess -= count * squares - 1;
        variance += (count - 1) * (squares + squares * squares - 2 * cubes);
    }
    return excess > 1e-6 + clustering_evidence * sqrt(fmax(variance, 0));
}

static int32_t label_among(const int32_t *classes, size_t first, size_t end, size_t i) {
    size_t from = i > first + STRAY_REACH ? i - STRAY_REACH : first;
    size_t to = i + STRAY_REACH + 1 < end ? i + STRAY_REACH + 1 : end;
    int32_t around = classes[i > first ? i - 1 : to - 1];
    size_t agreeing = 0;
    for (size_t k = from; k < to; k++) {
        agreeing += k != i && classes[k] == around;
    }
    bool at_border = i > first && i + 1 < end && classes[i - 1] != classes[i + 1];
    size_t needed = to - from == 2 * STRAY_REACH + 1 ? 2 * STRAY_REACH - 1 : to - from - 1;
    return !at_border && agreeing >= needed && agreeing >= STRAY_REACH ? around : classes[i];
}

static void number_runs(const jp_partition *points, bool absorbs_strays, int32_t *keys) {
    int32_t run = -1, before = 0;
    for (size_t stratum = 0; stratum < points->strata; stratum++) {
        size_t first = points->starts[stratum], end = points->starts[stratum + 1];
        for (size_t i = first; i < end; i++) {
            int32_t label =
                absorbs_strays ? label_among(points->classes, first, end, i) : points->classes[i];
            run += i == first || label != before;
            before = label;
            keys[i] = run;
        }
    }
}

/* Where blocks of one length were dealt out at random, neighbours of one class ran together.
 * Returns that length, or 0. `has_shortest` is a zero for each class. */
static size_t dealt_length(const jp_partition *runs, double *has_shortest) {
    size_t shortest = runs->rows;
    for (size_t run = 0; run < runs->count; run++) {
        shortest = runs->sizes[run] < shortest ? runs->sizes[run] : shortest;
    }
    for (size_t run = 0; run < runs->count; run++) {
        has_shortest[runs->classes[run]] += runs->sizes[run] == shortest;
    }
    bool dealt = shortest > 1 && 2 * runs->rows <= 5 * shortest * runs->count;
    for (size_t run = 0; dealt && run < runs->count; run++) {
        dealt = runs->sizes[run] % shortest == 0 && has_shortest[runs->classes[run]] > 0;
    }
    return dealt && shortest * runs->count < runs->rows ? shortest : 0;
}

bool jp_find_runs(const jp_partition *points, jp_partition *blocks) {
    *blocks = (jp_partition){0};
    int32_t *keys = calloc(points->count, sizeof *keys);
    double *by_class = calloc(points->class_count, sizeof *by_class);
    bool made = keys && by_class;
    if (made && labels_cluster(points, by_class)) {
        bool pure = false;
        number_runs(points, true, keys);
        made = gather(points, keys, blocks) && jp_is_nearly_pure(blocks, points->classes, &pure);
        if (made && !pure) {
            jp_partition_free(blocks);
            number_runs(points, false, keys);
            made = gather(points, keys, blocks);
        }
        size_t length = made ? dealt_length(blocks, by_class) : 0;
        for (size_t i = 0; length > 0 && i < points->count; i++) {
            keys[i] = (int32_t)(i / length);
        }
        if (length > 0) {
            jp_partition_free(blocks);
            made = gather(points, keys, blocks);
        }
    }
    free(keys);
    free(by_class);
    return made;
}

bool jp_cut_stretches(const jp_partition *blocks, int32_t *stretches) {
    size_t *seen = calloc(blocks->count, sizeof *seen);
    bool made = seen != NULL;
    for (size_t i = 0; made && i < blocks->rows; i++) {
        size_t block = (size_t)blocks->unit_of_row[i], size = blocks->sizes[block];
        size_t count = size < JP_STRETCHES ? size : JP_STRETCHES;
        stretches[i] = (int32_t)(block * JP_STRETCHES + seen[block]++ * count / size);
    }
    free(seen);
    return made;
}
