#include "parisi/survey.h"

#include "parisi/potential.h"
#include "parisi/tuning.h"

#include <string.h>

/* A dip of V, and whether it reaches all the way to the atom at either end of its layer. */
typedef struct {
    jp_pocket pocket;
    bool touches_start, touches_end;
} dip;

typedef struct {
    int count;
    dip all[JP_MOST_LAYERS];
} dips;

static void add_pocket(jp_survey *survey, jp_pocket pocket) {
    int at = survey->pockets < JP_MOST_POCKETS ? survey->pockets++ : JP_MOST_POCKETS;
    for (; at > 0 && survey->pocket[at - 1].promise < pocket.promise; at--) {
        if (at < JP_MOST_POCKETS) {
            survey->pocket[at] = survey->pocket[at - 1];
        }
    }
    if (at < JP_MOST_POCKETS) {
        survey->pocket[at] = pocket;
    }
}

static jp_band *band_ending_at(jp_survey *survey, int atom) {
    jp_band *last = survey->bands ? &survey->band[survey->bands - 1] : NULL;
    return last && last->first + last->count == atom + 1 ? last : NULL;
}

static void add_to_band(jp_survey *survey, int j) {
    jp_band *band = band_ending_at(survey, j);
    if (band) {
        band->count++;
    } else if (survey->bands < JP_MOST_BANDS) {
        survey->band[survey->bands++] = (jp_band){.first = j, .count = 2};
    }
}

/* Lists the layer's dips, and returns whether V rises above 0 anywhere in it. */
static bool find_dips(int j, const jp_probes *list, double ignore, dips *found) {
    double most = 0;
    for (int i = 0; i < list->count; i++) {
        most = fmax(most, list->promise[i]);
    }
    /* Beside an atom V is almost 0, and its sign is noise. */
    double noise = fmax(JP_NOISE_OF_DIP * most, JP_NOISE_OF_IGNORED * ignore);
    int first_dip = found->count;
    bool rises = false;
    for (int i = 0; i < list->count; i++) {
        double promise = list->promise[i];
        bool is_dip = promise > JP_NOISE_OF_DIP * most &&
                      (i == 0 || promise > list->promise[i - 1]) &&
                      (i + 1 == list->count || promise >= list->promise[i + 1]);
        if ((is_dip || promise < -noise) && found->count > first_dip) {
            found->all[found->count - 1].touches_end = false;
        }
        rises = rises || promise < -noise;
        if (is_dip && found->count < JP_MOST_LAYERS) {
            bool is_first = !rises && found->count == first_dip;
            found->all[found->count++] =
                (dip){{j, list->u[i], list->weight[i], promise, false}, is_first, true};
        }
    }
    return rises;
}

/* A well lies beyond a barrier. At a high power its floor runs on to q = 1. */
static jp_pocket lowest_well(int j, const jp_probes *list) {
    jp_pocket well = {0};
    for (int i = 1; i < list->count; i++) {
        const double *promise = list->promise + i;
        bool beyond_barrier = well.u > 0 || (promise[-1] < 0 && promise[0] > promise[-1]);
        if (beyond_barrier && (well.u == 0 || promise[0] > well.promise)) {
            well = (jp_pocket){j, list->u[i], list->weight[i], promise[0]};
        }
    }
    return well;
}

static void classify(const jp_problem *problem, const jp_steps *steps, int j, const jp_probes *list,
                     double ignore, jp_survey *survey, dips *found) {
    if (j == 0 && list->count > 0 && list->u[0] == 0) {
        survey->at_zero = (jp_pocket){.weight = list->weight[0], .promise = list->promise[0]};
    }
    int before = found->count;
    bool rises = find_dips(j, list, ignore, found);
    for (int i = 0; i < list->count; i++) {
        survey->flat[j] = survey->flat[j] || (rises && list->promise[i] < -ignore);
    }
    if (jp_is_cap(steps, j)) {
        survey->well = lowest_well(j, list);
    }
    if (j + 1 == steps->layers) {
        jp_band *band = band_ending_at(survey, j);
        if (band) {
            band->reaches_one = !rises && !steps->capped;
        }
        return;
    }
    /* A field keeps every band away from q = 0. */
    bool can_join = j > 0 || (jp_steps_pinned(steps) && !problem->model.has_field);
    if (can_join && !rises && found->count == before + 1) {
        add_to_band(survey, j);
    }
}

static jp_band *band_of(jp_survey *survey, dip d) {
    for (int b = 0; b < survey->bands; b++) {
        int first = survey->band[b].first;
        int last = first + survey->band[b].count - 1;
        int layer = d.pocket.layer;
        if ((d.touches_start && first <= layer && layer <= last) ||
            (d.touches_end && first <= layer + 1 && layer < last)) {
            return &survey->band[b];
        }
    }
    return NULL;
}

/* A dip that joins a band is refined with it, unless it dwarfs all the others there. Two atoms say
 * too little about their curve to be relied on, so their dips are offered on their own as well. */
static void sort_dips(const dips *found, double ignore, jp_survey *survey) {
    double total[JP_MOST_BANDS] = {0};
    for (int i = 0; i < found->count; i++) {
        const jp_band *band = band_of(survey, found->all[i]);
        if (band) {
            total[band - survey->band] += found->all[i].pocket.promise;
        }
    }
    for (int i = 0; i < found->count; i++) {
        jp_pocket pocket = found->all[i].pocket;
        jp_band *band = band_of(survey, found->all[i]);
        if (band && band->count > 2 &&
            pocket.promise > JP_DWARFING_DIP * total[band - survey->band]) {
            band = NULL;
        }
        pocket.beside_band = band != NULL;
        if (band) {
            band->promise += pocket.promise;
            band->deepest = pocket.promise > band->deepest.promise ? pocket : band->deepest;
        }
        if (pocket.promise > ignore && (!band || band->count == 2)) {
            add_pocket(survey, pocket);
        } else if (!band) {
            survey->ignored += pocket.promise;
        }
    }
}

void jp_survey_steps(const jp_problem *problem, const jp_solution *solution, double ignore,
                     bool closely, jp_survey *survey) {
    const jp_steps *steps = &solution->steps;
    jp_probes probes[JP_PROBED_LAYERS];
    dips found;
    found.count = survey->bands = survey->pockets = 0;
    memset(survey->flat, 0, sizeof survey->flat);
    survey->ignored = survey->too_shallow = survey->at_zero.promise = survey->well.u = 0;
    for (int first = 0, count; first < steps->layers; first += count) {
        count = jp_probe_layers(problem, steps, first, closely, probes);
        if (count == 0) {
            survey->ignored = INFINITY;
            break;
        }
        for (int n = 0; n < count; n++) {
            classify(problem, steps, first + n, &probes[n], ignore, survey, &found);
        }
    }
    sort_dips(&found, ignore, survey);
}
