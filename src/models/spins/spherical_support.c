/* Each part in turn moves to where its conditions hold, given its neighbours. Parts split and merge
 * on the way. A plateau feels its far end only weakly, so a few sweeps settle them all. */
#include "models/spins/spherical_support.h"

#include "numerics/root.h"

#include <float.h>
#include <string.h>

enum { MOST_SWEEPS = 300 };

static bool has_first_plateau(const jp_support *support) {
    const double weakest = 1e-250; /* under a weaker pull the plateau's length would underflow */
    const jp_glass *glass = support->glass;
    return support->s > 0 || glass->field * glass->field + jp_xi(glass, 1, 0) > weakest;
}

static int plateaus(const jp_support *support) {
    return support->count + (support->cap > 0);
}

jp_interval jp_plateau(const jp_support *support, int i) {
    return (jp_interval){i ? support->part[i - 1].to : 0,
                         i < support->count ? support->part[i].from : 1};
}

double jp_field_pull(double field, double s, double lambda) {
    return 2 * field * field / (1 + sqrt(1 + 4 * field * field * s * lambda));
}

/* On plateau 0 the slope is given, and the height makes ∫ dq/λ² = ξ′(q) + the field's pull. */
jp_chord jp_plateau_chord(const jp_support *support, int i, jp_interval ends) {
    if (i == support->count) {
        return (jp_chord){support->cap * (1 - ends.from), 0, support->cap};
    }
    if (i > 0 || !has_first_plateau(support)) {
        return jp_fit_chord(support->glass, ends);
    }
    double field = support->glass->field;
    double slope = jp_xi(support->glass, 1, ends.to);
    double fall = support->s * ends.to;
    double end = 0;
    for (double pull = field * field, last = INFINITY; pull < last && ends.to > 0;) {
        double product = ends.to / (slope + pull);
        end = 2 * product / (fall + sqrt(fall * fall + 4 * product));
        last = pull;
        pull = jp_field_pull(field, support->s, end + fall);
    }
    return (jp_chord){end + fall, end, support->s};
}

/* A condition on one end of part i. It is positive where that end should move up. */
typedef struct {
    const jp_support *support;
    int i;
    enum { BAND_START, BAND_END, JUMP } kind;
} condition;

static jp_chord chord_before(const jp_support *support, int i, double q) {
    return jp_plateau_chord(support, i, (jp_interval){jp_plateau(support, i).from, q});
}

static jp_chord chord_after(const jp_support *support, int i, double q) {
    return jp_plateau_chord(support, i + 1, (jp_interval){q, jp_plateau(support, i + 1).to});
}

/* 1 − ξ″λ², the replicon. What rounding cannot tell from 0 counts as stable. */
static double stability(const jp_support *support, double q, double lambda) {
    double curvature = jp_xi(support->glass, 2, q);
    return 1 + support->rounding - (curvature > 0 ? curvature * lambda * lambda : 0);
}

static jp_tangent mismatch(double q, void *data) {
    const condition *of = data;
    if (of->kind == BAND_START && of->i == 0 && of->support->s == 0) {
        return (jp_tangent){jp_first_stability(of->support->glass, q), NAN};
    }
    double before = of->kind == BAND_END ? 0 : chord_before(of->support, of->i, q).end;
    double after = of->kind == BAND_START ? 0 : chord_after(of->support, of->i, q).start;
    return (jp_tangent){of->kind == JUMP         ? 1 - before / after
                        : of->kind == BAND_START ? stability(of->support, q, before)
                                                 : -stability(of->support, q, after),
                        NAN};
}

/* From the end of the part before to the start of the part after. */
static jp_interval room_of(const jp_support *support, int i) {
    return (jp_interval){jp_plateau(support, i).from, jp_plateau(support, i + 1).to};
}

/* The nearest root on the side that the condition points to, or else the end of the part's room. */
static double settle(condition of, double q) {
    jp_interval room = room_of(of.support, of.i);
    double value = mismatch(q, &of).value;
    if (!(fabs(value) > of.support->rounding / 2)) {
        return q;
    }
    bool up = value > 0;
    double start = q;
    double stride = (of.kind == BAND_END ? room.to - q : q - room.from) / 16;
    stride = stride > 0 ? stride : 1;
    while (q != (up ? room.to : room.from)) {
        double next = up ? fmin(fmin(q + stride, jp_next_overlap(q, true)), room.to)
                         : fmax(fmax(q - stride, jp_next_overlap(q, false)), room.from);
        double there = mismatch(next, &of).value;
        if (up ? there < 0 : there > 0) {
            double guess = q + (next - q) * fmin(fmax(value / (value - there), 1e-9), 1 - 1e-9);
            jp_root_search search = {fmin(q, next), fmax(q, next), guess, DBL_EPSILON, 0};
            double root = jp_falling_root(mismatch, &of, search);
            /* A steep condition never falls to rounding, and would keep its neighbours moving. */
            return fabs(root - start) > 4 * DBL_EPSILON * start ? root : start;
        }
        q = next;
        value = there;
        stride *= 2;
    }
    return q;
}

static bool insert_part(jp_support *support, int i, jp_interval part) {
    if (support->count == JP_MOST_PARTS) {
        return false;
    }
    memmove(support->part + i + 1, support->part + i, (size_t)(support->count++ - i) * sizeof part);
    support->part[i] = part;
    return true;
}

static void remove_part(jp_support *support, int i) {
    memmove(support->part + i, support->part + i + 1,
            (size_t)(--support->count - i) * sizeof *support->part);
}

/* The first convex stretch within an interval. Its ends are equal if there is none. */
static jp_interval convex_within(const jp_support *support, jp_interval within) {
    for (int z = 0; z < support->zones; z++) {
        jp_interval shared = {fmax(within.from, support->zone[z].from),
                              fmin(within.to, support->zone[z].to)};
        if (shared.from < shared.to) {
            return shared;
        }
    }
    return (jp_interval){0, 0};
}

/* A band has no convex stretch, and a plateau between two parts always has one. */
static void follow_zones(jp_support *support) {
    for (int i = support->count - 1; i > 0; i--) {
        if (convex_within(support, jp_plateau(support, i)).to == 0) {
            support->part[i - 1].to = support->part[i].to;
            remove_part(support, i);
        }
    }
    for (int i = 0; i < support->count; i++) {
        jp_interval convex = convex_within(support, support->part[i]);
        if (convex.to > 0 && insert_part(support, i + 1, support->part[i])) {
            support->part[i].to = convex.from;
            support->part[i + 1].from = convex.to;
        }
    }
}

static jp_interval settle_band(const jp_support *support, int i, jp_interval band) {
    if (i > 0 || has_first_plateau(support)) {
        band.from = settle((condition){support, i, BAND_START}, band.from);
    }
    if (i + 1 < plateaus(support)) {
        band.to = settle((condition){support, i, BAND_END}, band.to);
    }
    return band;
}

/* False if the part should go. */
static bool move_part(jp_support *support, int i) {
    jp_interval *part = &support->part[i];
    bool at_an_end = i + 1 == plateaus(support) || (i == 0 && !has_first_plateau(support));
    if (at_an_end || part->from < part->to) {
        *part = settle_band(support, i, *part);
        if (part->from <= part->to) {
            return true;
        }
    }
    jp_interval room = room_of(support, i);
    double q = settle((condition){support, i, JUMP}, (part->from + part->to) / 2);
    if (q == room.from || q == room.to) {
        return false;
    }
    *part = (jp_interval){q, q};
    jp_chord before = chord_before(support, i, q), after = chord_after(support, i, q);
    if (stability(support, q, fmin(before.end, after.start)) < 0) {
        *part = settle_band(support, i, *part);
        return true;
    }
    return after.y > before.y;
}

/* The potential on one plateau. It and its slope are 0 where the plateau meets a part: at its end,
 * or for the one under the cap at its start. */
typedef struct {
    const jp_glass *glass;
    jp_interval ends;
    jp_chord chord;
    double height; /* at the last point asked, relative to its terms */
} potential;

/* Positive where the potential falls. */
static jp_tangent potential_fall(double q, void *data) {
    potential *v = data;
    double side = v->chord.end > 0 ? 1 : -1;
    jp_interval over = side > 0 ? (jp_interval){q, v->ends.to} : (jp_interval){v->ends.from, q};
    double end = v->chord.end + v->chord.y * (v->ends.to - over.to);
    jp_moments own = jp_chord_moments(over.to - over.from, end, v->chord.y);
    jp_moments wanted = jp_curvature_moments(v->glass, over);
    v->height = 1 - wanted.mass * (1 + side * wanted.skew) / (own.mass * (1 + side * own.skew));
    return (jp_tangent){side * (own.mass - wanted.mass), NAN};
}

/* Under the cap a new state can appear at any distance from the last, and as near q = 1 as T is
 * to 0. Returns 1 where there is no more to probe. */
static double next_probe(const potential *v, double q) {
    const double growth = 0.3, first_share = 1e-5;
    double next = jp_next_overlap(q, true);
    if (v->chord.end > 0) {
        return next;
    }
    double stride = fmax(q - v->ends.from, first_share * (1 - q));
    next = fmin(next, q + growth * fmin(stride, 1 - q));
    /* From here on ∫ dq/λ² exceeds all that ∫ ξ″ can come to. */
    bool only_rises =
        q - v->ends.from > jp_xi(v->glass, 1, 1) * v->chord.start * v->chord.y * (1 - q);
    return next > q && !only_rises ? next : 1;
}

/* Puts a jump at the deepest dip of the potential, and says whether there was one. */
static bool fill_dip(jp_support *support, int i) {
    jp_interval ends = jp_plateau(support, i);
    potential v = {support->glass, ends, jp_plateau_chord(support, i, ends), 0};
    double deepest = -support->rounding, place = NAN;
    bool fell = false;
    for (double q = ends.from, next; (next = next_probe(&v, q)) < ends.to; q = next) {
        bool falls = potential_fall(next, &v).value > 0;
        if (fell && !falls) {
            double bottom =
                jp_falling_root(potential_fall, &v, (jp_root_search){q, next, next, 1e-10, 0});
            place = v.height < deepest ? bottom : place;
            deepest = fmin(deepest, v.height);
        }
        fell = falls;
    }
    return !isnan(place) && insert_part(support, i, (jp_interval){place, place});
}

static bool has_moved(const jp_support *before, const jp_support *after) {
    bool moved = before->count != after->count;
    for (int i = 0; i < after->count && !moved; i++) {
        jp_interval old = before->part[i], now = after->part[i];
        moved = !(fabs(now.from - old.from) <= 8 * DBL_EPSILON * now.from &&
                  fabs(now.to - old.to) <= 8 * DBL_EPSILON * now.to);
    }
    return moved;
}

static bool relax(jp_support *support) {
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        jp_support before = *support;
        for (int i = 0; i < support->count; i++) {
            if (!move_part(support, i)) {
                remove_part(support, i--);
            }
        }
        follow_zones(support);
        bool changed = has_moved(&before, support);
        for (int i = 0; i < plateaus(support) && !changed; i++) {
            changed = fill_dip(support, i);
        }
        if (!changed) {
            return true;
        }
    }
    return false;
}

/* In a weak field a single state can be unstable by less than rounding. What it splits into then
 * meets every other condition as it stands. */
static void split_faint_state(jp_support *support) {
    jp_interval *part = support->part;
    if (support->cap > 0 && support->count == 1 && part->from == part->to &&
        has_first_plateau(support) && jp_first_stability(support->glass, part->to) < 0) {
        part->from = settle((condition){support, 0, BAND_START}, part->from);
        follow_zones(support);
    }
}

bool jp_find_support(const jp_glass *glass, double cap, jp_support *support) {
    *support = (jp_support){.glass = glass, .cap = cap, .count = 1, .part = {{0, cap > 0 ? 0 : 1}}};
    /* A rounded q^p is off by up to p units in the last place. */
    support->rounding = DBL_EPSILON * (16 + 2 * fmax(jp_xi(glass, 3, 1) / jp_xi(glass, 2, 1), 0));
    support->zones = jp_convex_zones(glass, support->zone);
    follow_zones(support);
    if (!relax(support)) {
        return false;
    }
    split_faint_state(support);
    return true;
}

bool jp_raise_support(jp_support *support, double s) {
    if (!has_first_plateau(support) && support->part[0].to == 0) {
        remove_part(support, 0);
    } else if (!has_first_plateau(support)) {
        support->part[0].from = fmin(jp_next_overlap(0, true), support->part[0].to);
    }
    support->s = s;
    return relax(support);
}

/* How far from q the condition is clearly broken, on the worse side. */
static double blur(condition of, double q) {
    jp_interval room = room_of(of.support, of.i);
    double noise = 4 * of.support->rounding;
    double reach = 4 * DBL_EPSILON * q + DBL_MIN;
    while (reach < 1 && ((q - reach > room.from && mismatch(q - reach, &of).value < noise) ||
                         (q + reach < room.to && mismatch(q + reach, &of).value > -noise))) {
        reach *= 4;
    }
    return fmin(2 * reach, 1);
}

jp_interval jp_end_errors(const jp_support *support, int i) {
    jp_interval part = support->part[i];
    if (part.from == part.to) {
        bool is_free = part.to > 0 && part.to < 1;
        double error = is_free ? blur((condition){support, i, JUMP}, part.to) : 0;
        return (jp_interval){error, error};
    }
    return (jp_interval){part.from > 0 ? blur((condition){support, i, BAND_START}, part.from) : 0,
                         part.to < 1 ? blur((condition){support, i, BAND_END}, part.to) : 0};
}
