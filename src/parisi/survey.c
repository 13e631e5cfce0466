/* V is found at probes: extra boundaries across which y does not change. */
#include "parisi/survey.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Beyond this u, 1 − q is too small for any step to gain more than rounding does. */
static const double last_u = 32;
static const double widest_gap = 0.9; /* in u, between probes: V changes on the scale of 1 − q */

enum { MOST_PROBES = 64 };

typedef struct {
    int count;
    double u[MOST_PROBES], promise[MOST_PROBES];
} probes;

static void add_probe(probes *list, double u) {
    if (list->count < MOST_PROBES) {
        list->u[list->count++] = u;
    }
}

static double span(const jp_steps *steps, int j) {
    return steps->u[j + 1] - steps->u[j];
}

/* A layer about as wide as both of its neighbours is too plain to hide anything. */
static bool is_regular(const jp_steps *steps, int j) {
    return j > 0 && j + 1 < steps->layers && span(steps, j) < 1.7 * span(steps, j - 1) &&
           (j + 2 == steps->layers ? j > 2 && span(steps, j - 1) < 1.7 * span(steps, j - 2)
                                   : span(steps, j) < 1.5 * span(steps, j + 1) &&
                                         (j > 1 || span(steps, j) < 1.1 * span(steps, j + 1)));
}

static void choose_probes(const jp_model *model, const jp_steps *steps, int j, bool close,
                          probes *list) {
    list->count = 0;
    double from = steps->u[j];
    if (is_regular(steps, j)) {
        add_probe(list, from + span(steps, j) / 2);
        return;
    }
    bool last = j + 1 == steps->layers;
    if (last && model->crowding > 0 && j > 2 && is_regular(steps, j - 1)) {
        return;
    }
    /* Without crowding nothing happens within 1/p of q = 1. */
    double length = !last                 ? span(steps, j)
                    : model->crowding > 0 ? last_u - from
                                          : fmax(10 - from, 4);
    double gap = fmin(length / 4, widest_gap);
    /* The first atom can lie at any small q: about Φ(σ) for the perceptron. */
    double nearest = j == 0 && jp_steps_pinned(steps) ? 1.0 / (1 << 24)
                     : close                          ? 1.0 / 64
                                                      : 1.0 / 4;
    if (j == 0 && !jp_steps_pinned(steps)) {
        add_probe(list, 0);
    }
    for (double offset = nearest; offset < 0.9; offset *= offset < 0.01 ? 8 : 4) {
        add_probe(list, from + gap * offset);
    }
    for (double offset = gap; offset < length - gap / 2;
         offset += last && offset > 3 ? 2 * gap : gap) {
        add_probe(list, from + offset);
    }
    for (double offset = 0.25; !last && offset >= (close ? 1.0 / 64 : 0.25); offset /= 4) {
        add_probe(list, from + length - gap * offset);
    }
}

/* A layer needs a lattice as fine as its own variance, over all that the flow has spread by then.
 * V hardly changes across one that would cost too much, so its probe is dropped. */
static void drop_thin_probes(const jp_model *model, const jp_steps *steps, int j, probes *list) {
    const double thinnest = 2e-4;
    double total = model->clock(model->data, 1);
    double before = j ? model->clock(model->data, jp_steps_q(steps, j)) : 0;
    double end = model->clock(model->data, jp_steps_q(steps, j + 1));
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        double now = model->clock(model->data, -expm1(-list->u[i]));
        double least = thinnest * fmin(now, total - now);
        if (list->u[i] == 0 || (now - before >= least && end - now >= least)) {
            before = list->u[i] == 0 ? 0 : now;
            list->u[kept++] = list->u[i];
        }
    }
    list->count = kept;
}

/* The jump that a new atom at u in layer j could have: what its neighbours can give up. */
static double weight_at_hand(const jp_model *model, const jp_steps *steps, int j, double u) {
    if (j + 1 < steps->layers) {
        double along = (u - steps->u[j]) / span(steps, j);
        double before = jp_steps_jump(steps, j);
        double after = jp_steps_jump(steps, j + 1);
        return before > 0 ? fmin(before / (1 - along), after / along) : after;
    }
    double power = model->crowding > 0 ? model->crowding : 0.5;
    return 2 * (steps->y[j] + exp(power * u));
}

/* Fills the promises of layers first…end − 1, which are positive where V < 0. */
static bool probe(const jp_problem *problem, const jp_steps *steps, int first, int end,
                  probes *lists) {
    jp_steps fine = *steps;
    int start[JP_MOST_LAYERS + 1] = {0};
    for (int j = first, shift = 0; j < end; j++) {
        const probes *list = &lists[j - first];
        start[j] = j + shift;
        for (int i = 0; i < list->count; i++) {
            if (list->u[i] > 0) {
                jp_steps_insert(&fine, j + ++shift, list->u[i], steps->y[j]);
            }
        }
        start[j + 1] = j + 1 + shift;
    }
    jp_evaluation at;
    jp_evaluate(problem, &fine, 1, &at);
    if (isnan(at.value)) {
        return false;
    }
    for (int j = first; j < end; j++) {
        probes *list = &lists[j - first];
        /* V is 0 at the next atom, but for what the descent left undone. */
        double potential = 0;
        for (int i = list->count, layer = start[j + 1]; i-- > 0;) {
            potential += at.in_y[--layer];
            list->promise[i] = -potential * weight_at_hand(&problem->model, steps, j, list->u[i]);
        }
    }
    return true;
}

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

static void add_to_band(jp_survey *survey, int j) {
    jp_band *last = survey->bands ? &survey->band[survey->bands - 1] : NULL;
    if (last && last->first + last->count == j + 1) {
        last->count++;
    } else if (survey->bands < JP_MOST_BANDS) {
        survey->band_promise[survey->bands] = 0;
        survey->band[survey->bands++] = (jp_band){j, 2};
    }
}

/* A dip of V, and whether it reaches all the way to the atom at either end of its layer. */
typedef struct {
    jp_pocket pocket;
    bool touches_start, touches_end;
} dip;

typedef struct {
    int count;
    dip all[JP_MOST_LAYERS];
} dips;

static void classify(const jp_steps *steps, int j, const probes *list, double ignore,
                     jp_survey *survey, dips *found) {
    double most = -INFINITY;
    for (int i = 0; i < list->count; i++) {
        most = fmax(most, list->promise[i]);
    }
    /* Beside an atom V is almost 0, and its sign is noise. */
    double noise = fmax(1e-4 * most, 0.01 * ignore);
    int first_rise = list->count;
    int last_rise = -1;
    for (int i = 0; i < list->count; i++) {
        if (list->promise[i] < -noise) {
            first_rise = i < first_rise ? i : first_rise;
            last_rise = i;
        }
    }
    survey->last_layer_dips = last_rise < 0;
    survey->gaps += steps->y[j] > 0 && last_rise >= 0;
    if (j + 1 < steps->layers && steps->y[j] > 0 && most > 0 && last_rise < 0) {
        add_to_band(survey, j);
    }
    for (int i = 0; i < list->count && found->count < JP_MOST_LAYERS; i++) {
        double promise = list->promise[i];
        if (promise > 0 && (i == 0 || promise > list->promise[i - 1]) &&
            (i + 1 == list->count || promise >= list->promise[i + 1])) {
            found->all[found->count++] =
                (dip){{j, list->u[i], false, promise}, i<first_rise, i> last_rise};
        }
    }
}

/* The band that a dip joins, or −1. */
static int band_of(const jp_survey *survey, dip d) {
    for (int b = 0; b < survey->bands; b++) {
        int first = survey->band[b].first;
        int last = first + survey->band[b].count - 1;
        bool holds_start = d.touches_start && first <= d.pocket.layer && d.pocket.layer <= last;
        bool holds_end = d.touches_end && first <= d.pocket.layer + 1 && d.pocket.layer < last;
        if (holds_start || holds_end) {
            return b;
        }
    }
    return -1;
}

/* A dip that joins a band is refined with it. Two atoms say too little about their curve to be
 * relied on, so their dips are offered on their own as well. */
static void sort_dips(const dips *found, double ignore, jp_survey *survey) {
    for (int i = 0; i < found->count; i++) {
        jp_pocket pocket = found->all[i].pocket;
        int band = band_of(survey, found->all[i]);
        pocket.beside_band = band >= 0;
        if (band >= 0) {
            survey->band_promise[band] += pocket.promise;
        }
        if (pocket.promise > ignore && (band < 0 || survey->band[band].count == 2)) {
            add_pocket(survey, pocket);
        } else if (band < 0) {
            survey->ignored += pocket.promise;
        }
    }
}

void jp_survey_steps(const jp_problem *problem, const jp_solution *solution, double ignore,
                     bool close, jp_survey *survey) {
    enum { BATCH = 64 };
    const jp_steps *steps = &solution->steps;
    dips found;
    survey->bands = survey->gaps = survey->pockets = found.count = 0;
    survey->ignored = 0;
    for (int first = 0, end = 0; first < steps->layers; first = end) {
        probes lists[BATCH];
        for (int room = JP_MOST_LAYERS - steps->layers; end < steps->layers && end - first < BATCH;
             end++) {
            choose_probes(&problem->model, steps, end, close, &lists[end - first]);
            if (problem->model.clock) {
                drop_thin_probes(&problem->model, steps, end, &lists[end - first]);
            }
            room -= lists[end - first].count;
            if (room < 0) {
                break;
            }
        }
        if (!probe(problem, steps, first, end, lists)) {
            survey->ignored = INFINITY;
            return;
        }
        for (int j = first; j < end; j++) {
            classify(steps, j, &lists[j - first], ignore, survey, &found);
        }
    }
    sort_dips(&found, ignore, survey);
}

static void add_atom(const jp_problem *problem, jp_steps *steps, jp_pocket pocket, double share) {
    int j = pocket.layer;
    double jump = share * weight_at_hand(&problem->model, steps, j, pocket.u);
    if (pocket.u == 0) {
        steps->y[0] = jump;
        return;
    }
    jp_steps_insert(steps, j + 1, pocket.u, steps->y[j]);
    /* The weight comes from the atoms on both sides, so that ∫ y stays as it was. */
    double before = jp_steps_width(steps, j);
    double after = jp_steps_width(steps, j + 1);
    double fall = fmin(jump * after / (before + after), 0.5 * jp_steps_jump(steps, j));
    double room = j + 2 < steps->layers ? 0.5 * jp_steps_jump(steps, j + 2) : INFINITY;
    steps->y[j] -= fall;
    steps->y[j + 1] += fmin(steps->y[j] > 0 ? jump * before / (before + after) : jump, room);
}

bool jp_fill_pocket(const jp_problem *problem, const jp_solution *parent, jp_pocket pocket,
                    double precision, jp_solution *child) {
    /* A large atom is nearer the minimum. But one small enough starts below the parent, and so
     * cannot fall back to it. */
    static const double shares[] = {0.4, 0.03, 0.002};
    for (int i = 0; i < COUNT(shares); i++) {
        child->steps = parent->steps;
        add_atom(problem, &child->steps, pocket, shares[i]);
        jp_descend(problem, precision, child);
        if (child->value < parent->value - precision * parent->scale) {
            return true;
        }
    }
    return false;
}
