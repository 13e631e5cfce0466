#include "analysis/units/inquiry.h"

#include "platform/blas.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CONTRASTS = 8 };

/* Of the power between classes to that of noise; and in few dimensions, the excess over them all.
 */
static const double plain_ratio = 3, plain_excess = 16;

bool jp_is_plain(const jp_inquiry *own, double discount, double *room) {
    const jp_probe *all = &own->views[JP_ALL];
    double power = 0, noise = jp_mean_power(jp_fast_power(&own->spectra[JP_ALL]));
    for (size_t k = 0; k < own->contrast_count; k++) {
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)own->points, (int)all->columns, 1, all->values,
                    (int)all->columns, own->contrasts + k * own->points, 1, 0, room, 1);
        power += cblas_ddot((int)all->columns, room, 1, room, 1) / (double)own->contrast_count;
    }
    double ratio = fmax(plain_ratio, 1 + plain_excess / own->spectra[JP_ALL].dimension);
    return noise > 0 && power > ratio * discount * noise;
}

static bool make_contrasts(jp_inquiry *own) {
    size_t classes = own->full.classes.categories;
    own->contrast_count = classes == 2 ? 1 : classes < MOST_CONTRASTS ? classes : MOST_CONTRASTS;
    for (size_t k = 0; k < own->contrast_count; k++) {
        double *contrast = own->contrasts + k * own->points;
        size_t class = k > 0 ? k * (classes - 1) / (own->contrast_count - 1) : 0;
        for (size_t i = 0; i < own->points; i++) {
            contrast[i] = (size_t)own->classes[i] == class;
        }
        if (!jp_model_remove(own->sequence->nuisance, 1, contrast)) {
            return false;
        }
        double length = cblas_dnrm2((int)own->points, contrast, 1);
        cblas_dscal((int)own->points, length > 1e-6 ? 1 / length : 0, contrast, 1);
    }
    return true;
}

static bool fit_models(jp_inquiry *own) {
    jp_model_free(&own->full);
    return jp_model_extend(own->sequence->nuisance, own->classes, &own->full) &&
           make_contrasts(own);
}

static bool find_spectra(jp_inquiry *own) {
    jp_spectrum_design design = {own->sequence->blocks, &own->stretches, &own->full,
                                 own->contrast_count, own->contrasts};
    bool made = true;
    for (int view = 0; made && own->stretches.count > 0 && view < JP_VIEWS; view++) {
        made = !own->views[view].values ||
               jp_find_spectrum(&own->views[view], &design, &own->spectra[view]);
    }
    return made;
}

/* The view has no columns unless one stands out from what noise would give. */
static bool pick_column(jp_inquiry *own) {
    const jp_probe *all = &own->views[JP_ALL];
    double *sums = calloc(all->columns + own->points, sizeof *sums), largest = 0;
    if (!sums) {
        return false;
    }
    size_t best = 0;
    for (size_t k = 0; k < own->contrast_count; k++) {
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)own->points, (int)all->columns, 1, all->values,
                    (int)all->columns, own->contrasts + k * own->points, 1, 0, sums, 1);
        size_t column = cblas_idamax((int)all->columns, sums, 1);
        best = fabs(sums[column]) > largest ? column : best;
        largest = fmax(largest, fabs(sums[column]));
    }
    cblas_dcopy((int)own->points, all->values + best, (int)all->columns, sums, 1);
    if (all->columns > 1 && largest * largest > 2 * log((double)all->columns) + 2) {
        own->views[JP_COLUMN] = (jp_probe){own->points, 1, sums};
    } else {
        free(sums);
    }
    return true;
}

bool jp_inquiry_open(const jp_probe *probe, const jp_sequence *sequence, jp_inquiry *own) {
    *own =
        (jp_inquiry){.sequence = sequence, .points = probe->points, .views = {[JP_ALL] = *probe}};
    const jp_partition *blocks = sequence->blocks;
    own->classes = calloc(2 * own->points, sizeof *own->classes);
    own->contrasts = calloc(MOST_CONTRASTS * own->points, sizeof *own->contrasts);
    if (!own->classes || !own->contrasts) {
        return false;
    }
    for (size_t i = 0; i < own->points; i++) {
        own->classes[i] = blocks->count > 0 ? blocks->classes[blocks->unit_of_row[i]]
                                            : sequence->points->classes[i];
    }
    int32_t *keys = own->classes + own->points;
    bool made = blocks->count == 0 || (jp_cut_stretches(blocks, keys) &&
                                       jp_partition_make(own->points, own->classes, keys,
                                                         blocks->unit_of_row, &own->stretches));
    return made && jp_probe_clean(&own->views[JP_ALL], sequence->nuisance) && fit_models(own) &&
           jp_probe_quieten(&own->views[JP_ALL], &own->views[JP_QUIET]) && pick_column(own) &&
           find_spectra(own);
}

bool jp_inquiry_refit(jp_inquiry *own) {
    bool made = true;
    for (int view = 0; made && view < JP_VIEWS; view++) {
        jp_probe *probe = &own->views[view];
        made = !probe->values ||
               jp_model_remove(own->sequence->nuisance, probe->columns, probe->values);
    }
    return made && fit_models(own) && find_spectra(own);
}

void jp_inquiry_close(jp_inquiry *own) {
    free(own->views[JP_QUIET].values);
    free(own->views[JP_COLUMN].values);
    jp_partition_free(&own->stretches);
    jp_model_free(&own->full);
    free(own->classes);
    free(own->contrasts);
}
