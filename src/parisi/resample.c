/* Atoms are given a coordinate x that falls evenly along the band, from near 1 to near 0. In a band
 * that crowds towards q = 1, both 1 − q and y are then a power of x times a smooth function. */
#include "parisi/resample.h"

#include "parisi/tuning.h"

#include <gsl/gsl_poly.h>
#include <string.h>

static const double height_shift = 0.5; /* a layer's y belongs half way to the next atom */

typedef struct {
    int count;
    double x[JP_MOST_LAYERS], value[JP_MOST_LAYERS];
} samples;

/* A cubic through the nearest samples, or a parabola beyond them. */
static double interpolate(const samples *curve, double x) {
    int above = 0;
    while (above < curve->count && curve->x[above] > x) {
        above++;
    }
    int points = above == 0 || above == curve->count ? 3 : 4;
    points = points < curve->count ? points : curve->count;
    int from = above - points / 2 < 0 ? 0 : above - points / 2;
    from = from + points > curve->count ? curve->count - points : from;
    double differences[4];
    gsl_poly_dd_init(differences, curve->x + from, curve->value + from, (size_t)points);
    return gsl_poly_dd_eval(differences, curve->x + from, (size_t)points, x);
}

typedef struct {
    bool crowded, open;
    bool tapered; /* it would crowd, but for the cap that ends it */
    double lead, trail;
    double root; /* y is smooth once raised to 1/root: it can start from 0 as a high power */
    double place_power, height_power;
    samples places, heights;
} shape;

static double coordinate(const shape *s, double atom, int count) {
    return (count - 1 - atom + s->trail) / (count - 1 + s->trail + s->lead);
}

static double place_of(const shape *s, double u) {
    return s->tapered ? exp(-JP_CROWD_PLACE_POWER * u) : -expm1(-u);
}

static double u_of(const shape *s, double place) {
    return s->tapered ? -log(place) / JP_CROWD_PLACE_POWER : -log1p(-place);
}

/* The part of a tapered band's y that is a power of 1 − q. */
static double taper(const shape *s, double x) {
    return s->tapered
               ? pow(interpolate(&s->places, x), JP_CROWD_HEIGHT_POWER / JP_CROWD_PLACE_POWER)
               : 1;
}

static void read_shape(const jp_steps *steps, jp_band band, shape *s) {
    const double *u = steps->u + band.first;
    const double *y = steps->y + band.first;
    int last = band.count > 2 ? band.count - 1 : 1;
    for (int i = 0; i <= last; i++) {
        s->places.x[i] = coordinate(s, i, band.count);
        s->heights.x[i] = coordinate(s, i + height_shift, band.count);
    }
    s->place_power = s->height_power = 0;
    s->root = s->crowded ? 1 : fmax(1, log(y[1] / y[0]) / log(3));
    if (s->crowded) {
        s->place_power = (u[last] - u[last - 1]) / log(s->places.x[last - 1] / s->places.x[last]);
        s->height_power =
            log(y[last] / y[last - 1]) / log(s->heights.x[last - 1] / s->heights.x[last]);
    }
    for (int i = 0; i <= last; i++) {
        s->places.value[i] =
            s->crowded ? u[i] + s->place_power * log(s->places.x[i]) : place_of(s, u[i]);
    }
    s->places.count = band.count;
    for (int i = 0; i <= last; i++) {
        s->heights.value[i] = s->crowded ? y[i] * pow(s->heights.x[i], s->height_power)
                                         : pow(y[i] / taper(s, s->heights.x[i]), 1 / s->root);
    }
    /* The layer after a band is off the curve, since y jumps at a band's edge. */
    s->heights.count = s->open ? band.count : last;
}

static void write_shape(const shape *s, jp_steps *steps, int first, int count) {
    for (int i = 0; i < count; i++) {
        double x = coordinate(s, i, count);
        double place = interpolate(&s->places, x);
        place = s->crowded ? place - s->place_power * log(x) : u_of(s, place);
        steps->u[first + i] = first + i ? place : 0;
        if (s->open || i + 1 < count) {
            x = coordinate(s, i + height_shift, count);
            double height = interpolate(&s->heights, x);
            steps->y[first + i] =
                s->crowded ? height * pow(x, -s->height_power) : pow(height, s->root) * taper(s, x);
        }
    }
}

/* Mends values out of order, by spreading them between their neighbours that are in order. */
static void put_in_order(double *values, int first, int end, double floor, double ceiling) {
    for (int i = first; i < end; i++) {
        if (!(values[i] > floor && values[i] < ceiling)) {
            int next = i + 1;
            while (next < end && !(values[next] > floor && values[next] < ceiling)) {
                next++;
            }
            double above = next < end ? values[next] : fmin(ceiling, 2 * floor + 1);
            values[i] = floor + (above - floor) / (next - i + 1);
        }
        floor = values[i];
    }
}

static void resample(const jp_model *model, jp_steps *steps, jp_band band, int count) {
    int end = band.first + band.count;
    shape s;
    s.open = band.reaches_one;
    s.crowded = jp_is_crowded(model, band);
    bool meets_cap = jp_is_cap(steps, end - 1);
    s.tapered = meets_cap && model->crowding > 0;
    s.trail = s.crowded ? JP_CROWDED_TRAIL : s.open ? JP_OPEN_TRAIL : JP_CLOSED_TRAIL;
    /* The self-overlap may be so near 1 that any slip would take it past. */
    s.trail = meets_cap && !s.tapered ? 0 : s.trail;
    /* A band that rises from y = 0 with no jump has its first atom half a spacing in. */
    bool from_zero = band.first == 1 && !jp_steps_pinned(steps) &&
                     steps->y[1] < JP_SMOOTH_START * jp_steps_jump(steps, 2) &&
                     steps->u[1] < steps->u[2] / 2;
    s.lead = from_zero ? 0.5 : 0;
    if (band.first > 0 && !from_zero) {
        /* An atom that holds a large jump at the band's edge stays at that edge. */
        double share = jp_steps_jump(steps, band.first + 1) / jp_steps_jump(steps, band.first);
        s.lead = JP_LEAD * fmin(1, 2 * share);
    }
    read_shape(steps, band, &s);
    double last_area = steps->y[steps->layers - 1] * jp_steps_width(steps, steps->layers - 1);

    int new_end = band.first + count;
    size_t moved = (size_t)(steps->layers - end + 1) * sizeof(double);
    memmove(steps->y + new_end - 1, steps->y + end - 1, moved);
    memmove(steps->u + new_end - 1, steps->u + end - 1, moved);
    steps->layers += count - band.count;
    write_shape(&s, steps, band.first, count);

    int first = band.first ? band.first : 1;
    put_in_order(steps->u, first, new_end, steps->u[first - 1],
                 new_end < steps->layers ? steps->u[new_end] : INFINITY);
    put_in_order(steps->y, band.first, s.open ? new_end : new_end - 1,
                 band.first ? steps->y[band.first - 1] : 0,
                 s.open ? INFINITY : steps->y[new_end - 1]);
    if (model->floating && steps->spare == 0 && s.crowded) {
        int last = steps->layers - 1;
        double factor = last_area / (steps->y[last] * jp_steps_width(steps, last));
        for (int j = 0; j <= last; j++) {
            steps->y[j] *= factor;
        }
    }
}

/* Whether layer j of a band stands out from its neighbours, by its width or by the jump that ends
 * it. A curve drawn through such a layer would swing far from the steps on both sides. */
static bool breaks_band(const jp_steps *steps, jp_band band, int j) {
    if (j < band.first + 2) {
        return false;
    }
    const double *u = steps->u + j, *y = steps->y + j;
    return (j + 2 < band.first + band.count &&
            u[1] - u[0] > JP_BREAKING_WIDTH * fmax(u[0] - u[-1], u[2] - u[1])) ||
           (band.reaches_one && y[1] > JP_LARGE_JUMP * y[0] &&
            log(y[1] / y[0]) > JP_BREAKING_JUMP * log(y[0] / y[-1]));
}

/* A crowd that a large jump ends is stretched as if nothing came after it. */
static void resample_before_jump(const jp_model *model, jp_steps *steps, jp_band part, int count) {
    jp_steps whole = *steps;
    int end = steps->layers = part.first + part.count;
    part.reaches_one = true;
    resample(model, steps, part, count);
    put_in_order(steps->u, part.first + 1, steps->layers, steps->u[part.first], whole.u[end]);
    put_in_order(steps->y, part.first + 1, steps->layers, steps->y[part.first], whole.y[end]);
    for (int j = end; j < whole.layers; j++) {
        jp_steps_insert(steps, steps->layers, whole.u[j], whole.y[j]);
    }
}

/* Shares the new atoms among the parts between a band's breaks. False if it has no such parts. */
static bool resample_in_parts(const jp_model *model, jp_steps *steps, jp_band band, int count) {
    enum { FEWEST = 3 /* atoms that tell the shape of a curve */ };
    jp_band part[JP_MOST_LAYERS / FEWEST];
    int parts = 0, atoms = 0, end = band.first + band.count;
    for (int first = band.first, next = first + 1; next <= end; next++) {
        if (next < end && !breaks_band(steps, band, next - 1)) {
            continue;
        }
        if (next - first >= FEWEST) {
            part[parts++] = (jp_band){.first = first,
                                      .count = next - first,
                                      .reaches_one = next == end && band.reaches_one};
            atoms += next - first;
        }
        first = next;
    }
    if (parts == 0 || part[0].count == band.count) {
        return false;
    }
    /* From the last, so that the earlier parts keep their places. */
    for (int added = count - band.count; parts-- > 0;) {
        jp_band now = part[parts];
        int share = (int)lround((double)added * now.count / atoms);
        int next = now.first + now.count;
        if (share > 0 && next < end && steps->y[next] > JP_LARGE_JUMP * steps->y[next - 1]) {
            resample_before_jump(model, steps, now, now.count + share);
        } else if (share > 0) {
            resample(model, steps, now, now.count + share);
        }
        added -= share;
        atoms -= now.count;
    }
    return true;
}

void jp_resample_band(const jp_model *model, jp_steps *steps, jp_band band, int count) {
    int last = band.first + band.count - 1;
    if (!(jp_is_cap(steps, last) && model->crowding > 0 && band.count > 2 &&
          steps->y[last] > JP_FAR_CAP * steps->y[last - 1])) {
        resample(model, steps, band, count);
        return;
    }
    /* The crowd is stretched without its cap, whose area then follows that of the last layer. */
    double cap = steps->y[last];
    double area_ratio = cap * exp(steps->u[last - 1] - steps->u[last]) / steps->y[last - 1];
    /* But behind a hard wall, a cap that holds most of λ keeps it. */
    double kept_u = model->hard_walls && area_ratio * JP_FADING_AREA > 1 ? steps->u[last] : NAN;
    steps->layers--;
    steps->capped = false;
    band.count--;
    band.reaches_one = true;
    jp_model plain = *model;
    plain.floating = false;
    resample(&plain, steps, band, count - 1);
    last = steps->layers - 1;
    double span = log(cap / (area_ratio * steps->y[last]));
    span = isnan(kept_u) ? span : kept_u - steps->u[last];
    jp_steps_insert(steps, last + 1, steps->u[last] + fmax(span, 1), cap);
    steps->y[last] = fmin(steps->y[last], (steps->y[last - 1] + cap) / 2);
    steps->capped = true;
}

void jp_resample_any_band(const jp_model *model, jp_steps *steps, jp_band band, int count) {
    if (!model->deep_kinks || steps->capped) {
        jp_resample_band(model, steps, band, count);
        return;
    }
    /* Until the crowd has its final shape, its last layer says little about the scale of y. */
    jp_model unscaled = *model;
    unscaled.floating = false;
    if (!resample_in_parts(&unscaled, steps, band, count)) {
        resample(&unscaled, steps, band, count);
    }
}

void jp_resample_like(const jp_model *model, jp_steps *steps, jp_band band, const jp_steps *coarse,
                      const jp_steps *fine) {
    int count = band.count + fine->layers - coarse->layers;
    jp_steps guess = *coarse;
    jp_resample_band(model, &guess, band, count);
    jp_resample_band(model, steps, band, count);
    for (int j = 0; j < steps->layers; j++) {
        steps->u[j] += fine->u[j] - guess.u[j];
        steps->y[j] *= guess.y[j] > 0 ? fine->y[j] / guess.y[j] : 1;
    }
}
