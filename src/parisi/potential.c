/* A probe is an extra boundary across which y does not change. V there is the sum of the
 * derivatives in y of all later layers. */
#include "parisi/potential.h"

#include "parisi/tuning.h"
#include "parisi/well.h"

#include <float.h>

static void add_probe(jp_probes *list, double u) {
    if (list->count < JP_MOST_PROBES) {
        list->u[list->count++] = u;
    }
}

static double span(const jp_steps *steps, int j) {
    return steps->u[j + 1] - steps->u[j];
}

/* A layer about as wide as its neighbours is too plain to hide anything. */
static bool is_regular(const jp_steps *steps, int j) {
    if (j < 1 || j + 1 >= steps->layers ||
        (j > 1 && span(steps, j) > JP_REGULAR_AFTER * span(steps, j - 1))) {
        return false;
    }
    if (j + 2 == steps->layers) {
        return j > 1 && (j == 2 || span(steps, j - 1) < JP_REGULAR_AFTER * span(steps, j - 2));
    }
    return span(steps, j) < (j > 1 ? JP_REGULAR_BEFORE : JP_REGULAR_FIRST) * span(steps, j + 1);
}

/* Crowded steps end in a pattern of their own, with nothing new beyond it. */
static bool ends_in_crowd(const jp_model *model, const jp_steps *steps, int j) {
    return j + 1 == steps->layers && !steps->capped && model->crowding > 0 &&
           is_regular(steps, j - 1) && span(steps, j - 1) > JP_CROWD_SPAN &&
           steps->y[j] > JP_CROWD_RISE * steps->y[j - 1];
}

static void spread_probes(const jp_problem *problem, const jp_steps *steps, int j, bool closely,
                          jp_probes *list) {
    list->count = 0;
    double from = steps->u[j];
    bool last = j + 1 == steps->layers;
    bool crowds = problem->model.crowding > 0 && !steps->capped;
    double end = crowds    ? fmax(JP_LAST_CROWDED_PROBE, 2 * log(steps->y[j]) + JP_PROBE_REACH)
                 : closely ? JP_LAST_CLOSE_PROBE
                           : JP_LAST_PLAIN_PROBE;
    /* Nothing lies far beyond steps that crowd towards q = 1, the last of which are far apart. Any
     * other band may be followed by a plateau, and by another band at any distance. */
    bool in_crowd = j > 0 && is_regular(steps, j - 1) && span(steps, j - 1) > 1;
    end = j > 0 && (!closely || in_crowd) ? fmin(end, from + JP_PROBE_REACH) : end;
    end = problem->model.deep_kinks ? fmin(end, JP_LAST_RESOLVED_PROBE) : end;
    double length = last ? fmax(end - from, 4) : span(steps, j);
    double spacing =
        fmin(length / 4, JP_PROBE_SPACING) / (closely && problem->model.rugged ? 2 : 1);
    double nearest = closely ? JP_CLOSE_PROBE : JP_PLAIN_PROBE;
    if (j == 0 && !jp_steps_pinned(steps)) {
        add_probe(list, 0);
    }
    /* A weak field puts the first atom at any small q: about Φ(σ) for the perceptron. */
    double first = j == 0 && jp_steps_pinned(steps) && closely ? JP_PROBE_AT_PIN : nearest;
    for (int n = 0; ldexp(first, 2 * n) < 1; n++) {
        add_probe(list, from + spacing * ldexp(first, 2 * n));
    }
    double offset = spacing;
    while (offset < length - spacing / 2) {
        add_probe(list, from + offset);
        offset += last && offset > 3 ? 2 * spacing : spacing;
    }
    for (int n = 1; !last && ldexp(1, -2 * n) >= nearest; n++) {
        add_probe(list, from + length - spacing * ldexp(1, -2 * n));
    }
}

static void choose_probes(const jp_problem *problem, const jp_steps *steps, int j, bool closely,
                          jp_probes *list) {
    bool wary = closely && problem->model.rugged;
    list->count = 0;
    /* Under a cap, a plain model can only split its last atom, which shows on the other side too.
     * Behind hard walls probes cost too much there, and the caller looks for wells itself. */
    if (jp_is_cap(steps, j) && (!problem->model.rugged || problem->model.hard_walls)) {
        return;
    }
    if (is_regular(steps, j) && !(wary && span(steps, j) > JP_PROBE_SPACING)) {
        add_probe(list, steps->u[j] + span(steps, j) / 2);
    } else if (wary || !ends_in_crowd(&problem->model, steps, j)) {
        spread_probes(problem, steps, j, closely, list);
    }
}

/* Of the probes on an idle stretch only the first is kept, so the well must be that one. */
static void probe_well(const jp_problem *problem, const jp_steps *steps, jp_probes *list) {
    double well = jp_empty_well(problem, steps);
    for (int i = 0; i < list->count; i++) {
        list->u[i] = list->u[i] > 0 ? fmax(list->u[i], well) : 0;
    }
}

/* A layer taken for part of a band may prove to be a gap. It then needs a full look, and so does a
 * last layer that was passed over on its account. Says whether there was one. */
static bool look_again(const jp_problem *problem, const jp_steps *steps, int first, int count,
                       bool closely, jp_probes *probes) {
    bool again = false;
    for (int n = 0; n < count; n++) {
        if (probes[n].count == 1 && probes[n].promise[0] < 0 && is_regular(steps, first + n)) {
            spread_probes(problem, steps, first + n, closely, &probes[n]);
            again = true;
            if (n + 1 < count && probes[n + 1].count == 0 && !steps->capped) {
                spread_probes(problem, steps, first + n + 1, closely, &probes[n + 1]);
                n++;
            }
        }
    }
    return again;
}

/* Behind a hard wall φ has no far field, so lattices span the whole law, which narrows with λ. */
static double thinnest_at_wall(const jp_model *model, const jp_steps *steps, int j, double u) {
    if (!model->hard_walls) {
        return 0;
    }
    double total = 0, later = steps->y[j] * (exp(-u) - exp(-steps->u[j]));
    for (int i = 0; i < steps->layers; i++) {
        double area = steps->y[i] * jp_steps_width(steps, i);
        total += area;
        later += i >= j ? area : 0;
    }
    return JP_THINNEST_AT_WALL * (later / total) * (later / total);
}

/* A layer needs a lattice as fine as its own variance, over all that the flow has spread by then.
 * V hardly changes across one that would cost too much, so its probe is dropped. */
static void drop_thin_probes(const jp_model *model, const jp_steps *steps, int j, jp_probes *list) {
    double total = model->clock(model->data, 1);
    double before = j ? model->clock(model->data, jp_steps_q(steps, j)) : 0;
    double end = model->clock(model->data, jp_steps_q(steps, j + 1));
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        double now = model->clock(model->data, -expm1(-list->u[i]));
        double least =
            fmax(JP_THINNEST_PROBE * fmin(now, total - now),
                 fmin(thinnest_at_wall(model, steps, j, list->u[i]), JP_THINNEST_PROBE * now));
        /* Under a cap φ stays smooth, and changes little over a variance of 1/y² or less. */
        double cap = steps->y[steps->layers - 1];
        bool idle = steps->capped && model->clock_only && kept > 0 &&
                    (total - before) * cap * cap < JP_SMOOTH_UNDER_CAP;
        if (list->u[i] == 0 || (now - before > least && end - now > least && !idle)) {
            before = list->u[i] == 0 ? 0 : now;
            list->u[kept++] = list->u[i];
        }
    }
    list->count = kept;
}

/* Between atoms, what the two can give up. After the last, what a new last atom would have. */
static double weight_at_hand(const jp_model *model, const jp_steps *steps, int j, double u,
                             double potential) {
    if (jp_is_cap(steps, j)) {
        return jp_steps_jump(steps, j);
    }
    /* A crowd far below its cap takes weight as if there were none. */
    bool far_cap = (model->clock_only || model->hard_walls) && j > 0 && jp_is_cap(steps, j + 1) &&
                   steps->y[j + 1] > JP_UNFELT_CAP * steps->y[j];
    double most = INFINITY;
    if (j + 1 < steps->layers && !(far_cap && model->clock_only)) {
        double along = (u - steps->u[j]) / span(steps, j);
        double before = jp_steps_jump(steps, j);
        double after = jp_steps_jump(steps, j + 1);
        if (before == 0) {
            return after;
        }
        /* A far larger neighbour can give alone, and make up for it by a slight shift. */
        double imbalance = sqrt(fmax(before / after, after / before));
        most = fmin(before / (1 - along), after / along) * fmax(1, imbalance / JP_EVEN_NEIGHBOURS);
        if (!far_cap) {
            return most;
        }
    }
    if (model->crowding > 0) {
        const double near_one = 1e-6;
        double pace =
            model->clock
                ? (model->clock(model->data, 1) - model->clock(model->data, 1 - near_one)) /
                      near_one
                : 1;
        /* Behind a hard wall, the cap's area acts as λ(1). */
        bool floats = model->floating || model->hard_walls;
        double unit = model->hard_walls ? jp_steps_width(steps, steps->layers - 1)
                      : floats          ? jp_last_lambda(model, steps)
                                        : 1;
        double crowded = unit * pow(fmax(pace, 1e-9) * exp(-u), -model->crowding);
        /* The last band sets the scale. Where it leaves λ finite, y grows only as (1 − q)^−½. */
        bool fades = j > 0 && steps->y[j] * jp_steps_width(steps, j) < JP_FADING_AREA * unit;
        double faint =
            (steps->y[j] + unit * exp(steps->u[j] / 2)) * exp((u - steps->u[j]) / (fades ? 2 : 1));
        return fmin(2 * (steps->y[j] + (floats ? fmin(crowded, faint) : crowded)), most);
    }
    /* The atom bends λ, which costs about ∫ (δλ)²/λ³ where y stays finite. */
    double width = jp_steps_width(steps, j);
    double lambda = jp_last_lambda(model, steps) + steps->y[j] * width;
    double lever = exp(-u) * (width - exp(-u));
    return fmin(2 * (steps->y[j] + exp(u / 2)) + JP_BENT_SHARE * lambda * exp(u),
                JP_BENDING_WEIGHT * fabs(potential) * lambda * lambda * lambda * width /
                    (lever * lever));
}

/* Where a dip runs on towards q = 1, it fades into what the descent left undone, whose sign would
 * pass for the end of a band. */
static void drop_far_probes(jp_probes *list) {
    for (int i = 0, deepest = 0; i < list->count; i++) {
        deepest = list->promise[i] < 0 || list->promise[i] > list->promise[deepest] ? i : deepest;
        list->count = list->promise[deepest] > 0 && list->u[i] > list->u[deepest] + JP_FADED_DIP
                          ? i
                          : list->count;
    }
}

/* Near q = 1 a new atom's weight multiplies the noise of V, until that is all there is. */
static void drop_noise(const jp_problem *problem, const jp_steps *steps, double scale,
                       jp_probes *list) {
    double size = steps->y[steps->layers - 1] + jp_last_lambda(&problem->model, steps);
    for (int i = 0; i < list->count; i++) {
        double blur = 4 * DBL_EPSILON + JP_SHARE_AT_KINKS * exp(-problem->depth - list->u[i] / 2);
        list->promise[i] *= fabs(list->promise[i]) > blur * scale * list->weight[i] / size;
    }
}

/* `in_y` holds the derivatives for the slices that the probes cut layer j into. */
static void read_promises(const jp_problem *problem, const jp_steps *steps, int j,
                          const double *in_y, jp_probes *list) {
    int slices = list->count + (list->count == 0 || list->u[0] > 0);
    /* V is 0 at an atom but for what the descent left undone, which is taken off. In a rate the
     * bound y ≥ s holds V above 0 at the pinned one. */
    double undone = 0;
    bool starts_at_atom = j > 0 || (jp_steps_pinned(steps) && !jp_needs_pin(problem));
    for (int slice = 0; starts_at_atom && slice < slices; slice++) {
        undone += in_y[slice];
    }
    double end = j + 1 < steps->layers ? exp(-steps->u[j + 1]) : 0;
    double potential = 0;
    for (int i = list->count; i-- > 0;) {
        potential += in_y[--slices];
        /* Under a cap a new last atom takes all its weight from the old one. */
        double share =
            jp_is_cap(steps, j) ? 1 : (exp(-list->u[i]) - end) / jp_steps_width(steps, j);
        double dip = share * undone - potential;
        list->weight[i] = weight_at_hand(&problem->model, steps, j, list->u[i], dip);
        list->promise[i] = dip * list->weight[i];
    }
    if (j > 0 && j + 1 == steps->layers) {
        drop_far_probes(list);
    }
}

/* V without the double zeros that it has at both ends of the layer. */
static double plain_potential(const jp_steps *steps, int j, const jp_probes *list, int i) {
    double before = exp(-steps->u[j]) * -expm1(steps->u[j] - list->u[i]);
    double after = exp(-list->u[i]) - (j + 1 < steps->layers ? exp(-steps->u[j + 1]) : 0);
    double zeros = (steps->y[j] > 0 ? before : 1) * (jp_is_cap(steps, j) ? 1 : after);
    return -list->promise[i] / list->weight[i] / (zeros * zeros);
}

/* A new pocket starts as a minimum of V that just reaches 0, and can fall between two probes. Adds
 * probes on both sides of each minimum that might, and says whether there was one. */
static bool close_in(const jp_steps *steps, int j, jp_probes *list) {
    jp_probes old = *list;
    list->count = 0;
    for (int i = 0; i < old.count; i++) {
        bool suspect = false;
        if (i > 0 && i + 1 < old.count && old.u[i - 1] > 0 &&
            list->count + old.count - i + 2 <= JP_MOST_PROBES) {
            double here = plain_potential(steps, j, &old, i);
            double left = plain_potential(steps, j, &old, i - 1);
            double right = plain_potential(steps, j, &old, i + 1);
            suspect = here > 0 && here < fmin(left, right) && 2 * here < fmax(left, right);
        }
        for (int side = suspect ? -1 : 0; side <= suspect; side++) {
            add_probe(list, (old.u[i] + old.u[i + side]) / 2);
        }
    }
    return list->count > old.count;
}

/* Returns how many of the `count` layers there was room for, or 0 on failure. */
static int measure_at_once(const jp_problem *problem, const jp_steps *steps, int first, int count,
                           jp_probes *probes) {
    jp_steps fine = *steps;
    int start[JP_PROBED_LAYERS];
    for (int n = 0; n < count; n++) {
        if (problem->model.clock) {
            drop_thin_probes(&problem->model, steps, first + n, &probes[n]);
        }
        if (fine.layers + probes[n].count > JP_MOST_LAYERS) {
            count = n;
            break;
        }
        start[n] = first + n + fine.layers - steps->layers;
        for (int i = 0, slice = start[n]; i < probes[n].count; i++) {
            if (probes[n].u[i] > 0) {
                jp_steps_insert(&fine, ++slice, probes[n].u[i], steps->y[first + n]);
            }
        }
    }
    jp_evaluation at;
    jp_evaluate(problem, &fine, 1, &at);
    for (int n = 0; n < count && !isnan(at.value); n++) {
        read_promises(problem, steps, first + n, at.in_y + start[n], &probes[n]);
        if (problem->model.deep_kinks && first + n + 1 == steps->layers) {
            drop_noise(problem, steps, at.scale, &probes[n]);
        }
    }
    return isnan(at.value) ? 0 : count;
}

/* Thin layers take much memory, and fewer of them may fit. */
static int measure(const jp_problem *problem, const jp_steps *steps, int first, int count,
                   jp_probes *probes) {
    int measured = 0;
    for (; count > 0 && measured == 0; count /= 4) {
        measured = measure_at_once(problem, steps, first, count, probes);
    }
    while (measured == 0 && problem->model.hard_walls && probes->count > 1) {
        /* Those next to an atom cut off the thinnest layers. */
        probes->count = probes->count > 2 ? (probes->count - 1) / 2 : 1;
        for (int i = 0; i < probes->count; i++) {
            probes->u[i] = probes->u[2 * i + 1];
        }
        measured = measure_at_once(problem, steps, first, 1, probes);
    }
    return measured;
}

int jp_probe_layers(const jp_problem *problem, const jp_steps *steps, int first, bool closely,
                    jp_probes probes[JP_PROBED_LAYERS]) {
    int count = steps->layers - first < JP_PROBED_LAYERS ? steps->layers - first : JP_PROBED_LAYERS;
    for (int n = 0; n < count; n++) {
        choose_probes(problem, steps, first + n, closely, &probes[n]);
    }
    if (first == 0 && closely) {
        probe_well(problem, steps, &probes[0]);
    }
    count = measure(problem, steps, first, count, probes);
    if (look_again(problem, steps, first, count, closely, probes)) {
        count = measure(problem, steps, first, count, probes);
    }
    for (int round = 0; closely && problem->model.rugged && round < JP_CLOSING_ROUNDS; round++) {
        bool suspect = false;
        for (int n = 0; n < count; n++) {
            suspect = close_in(steps, first + n, &probes[n]) || suspect;
        }
        if (!suspect) {
            break;
        }
        count = measure(problem, steps, first, count, probes);
    }
    return count;
}
