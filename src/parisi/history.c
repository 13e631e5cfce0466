/* A band of n atoms is short of its limit by a series in 1/n that starts at n⁻⁴. */
#include "parisi/history.h"

#include "parisi/tuning.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* The variable of the series, about 1/atoms. */
static double fineness(int atoms, bool meets_cap) {
    return 1 / (atoms + (meets_cap ? JP_SIZE_SHIFT_AT_CAP : JP_SIZE_SHIFT));
}

void jp_history_extend(jp_history *history, int rung, int added, double gain) {
    if (added <= 0) {
        history->atoms = JP_FORGOTTEN;
        return;
    }
    if (history->points == JP_HISTORY_POINTS) {
        size_t kept = (size_t)--history->points * sizeof(double);
        memmove(history->x, history->x + 1, kept);
        memmove(history->gain, history->gain + 1, kept);
        memmove(history->rung, history->rung + 1, (size_t)history->points * sizeof(int));
    }
    history->size += added;
    history->atoms += added;
    history->x[history->points] = fineness(history->size, history->meets_cap);
    history->gain[history->points] = history->gain[history->points - 1] + gain;
    history->rung[history->points++] = rung;
}

void jp_histories_disturb(jp_histories *histories, double gain) {
    for (int b = 0; b < histories->count; b++) {
        histories->band[b].elsewhere = gain;
        if (gain > histories->band[b].rest.value) {
            histories->band[b].atoms = JP_FORGOTTEN;
        }
    }
}

/* Of a logarithmic value, the gains and the rest are shares of what it is the logarithm of. */
static jp_estimate rest_of(const jp_history *history, const jp_model *model, jp_band band) {
    double promise = band.promise;
    bool crowded = jp_is_crowded(model, band);
    double gain[JP_HISTORY_POINTS];
    for (int i = 0; i < history->points; i++) {
        gain[i] = history->gain[i] - history->gain[history->points - 1];
        gain[i] = model->logarithmic ? -expm1(-gain[i]) : gain[i];
    }
    jp_estimate fit = jp_richardson(history->points, history->x, gain, 4);
    /* Where y stays finite, the upper edge makes the series less even. */
    fit.error *= crowded ? 1 : history->meets_cap ? JP_UNEVEN_AT_CAP : JP_UNEVEN_AT_EDGE;
    /* The first few fits share nearly all their points, and can agree by accident. */
    fit.error =
        fmax(fit.error, history->points <= JP_FIRST_FITS ? JP_FIRST_FIT_DOUBT * fit.value : 0);
    /* A promise far above the rest means that the band is still changing shape. */
    fit.error += fmax(0, promise / JP_SETTLED_PROMISE - fit.value);
    /* The potential knows nothing of the fit. By convexity, what is left lies between 0 and its
     * promise, so a fit outside that range is off by at least the excess. */
    fit.error += fmax(0, -fit.value) + fmax(0, fit.value - promise);
    fit.error += JP_DIP_YIELD * jp_uneven_promise(band);
    double doubt = history->atoms < JP_TRUSTED_ATOMS
                       ? JP_PROMISE_DOUBT
                       : fmax(JP_PROMISE_DOUBT / history->atoms, JP_LEAST_PROMISE_DOUBT);
    /* Before a far cap one dip can promise far more than it gives. */
    double uneven = model->hard_walls ? jp_uneven_promise(band) : 0;
    jp_estimate guess = {(promise - uneven) / JP_USUAL_PROMISE,
                         doubt * promise + fmax(JP_DIP_YIELD - doubt, 0) * uneven};
    return fit.error < guess.error ? fit : guess;
}

/* A band keeps its history if it has gained or lost at most an atom at its edge. But if that came
 * with a gain that the history has not seen, what it has left would be counted twice. */
static jp_history recall(jp_histories *known, double from, double to, int atoms, bool meets_cap) {
    jp_history found = {
        .size = atoms, .points = 1, .x = {fineness(atoms, meets_cap)}, .meets_cap = meets_cap};
    for (int b = 0; b < known->count; b++) {
        jp_history *old = &known->band[b];
        if (old->from <= to && from <= old->to &&
            abs(old->atoms - atoms) <= (old->elsewhere < old->rest.error / 4) &&
            old->meets_cap == meets_cap) {
            found = *old;
            old->atoms = JP_FORGOTTEN;
            break;
        }
    }
    found.from = from;
    found.to = to;
    found.atoms = atoms;
    found.elsewhere = 0;
    return found;
}

jp_estimate jp_histories_update(jp_histories *histories, const jp_model *model,
                                const jp_steps *steps, const jp_survey *survey) {
    jp_histories known = *histories;
    jp_estimate rest = {0};
    histories->count = survey->bands;
    for (int b = 0; b < survey->bands; b++) {
        jp_band band = survey->band[b];
        jp_history *history = &histories->band[b];
        int last = band.first + band.count - 1;
        *history = recall(&known, steps->u[band.first], steps->u[last], band.count,
                          jp_is_cap(steps, last));
        history->rest = rest_of(history, model, band);
        /* Few atoms can span a cusp's band and a wall's, which converge apart. And one gain alone
         * says little, since the new atom may be a faint one at q = 0. */
        if ((model->deep_kinks || history->points < 3) && band.count < JP_MIXED_BAND_ATOMS) {
            history->rest.error = fmax(history->rest.error, band.promise / JP_LEAST_PROMISE);
        }
        rest.value += history->rest.value;
        rest.error += history->rest.error;
    }
    if (model->logarithmic) {
        double left = 1 - rest.value - rest.error;
        rest = left > 0 ? (jp_estimate){-log1p(-rest.value), log1p(rest.error / left)}
                        : (jp_estimate){0, -log(DBL_EPSILON)};
    }
    return rest;
}
