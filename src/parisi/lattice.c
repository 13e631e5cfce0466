/* The trapezoid rule converges exponentially on analytic integrands, so smooth levels use it: on
 * an even lattice where that is cheap, and otherwise through a map that spreads the nodes
 * geometrically away from h = 0. The level with the kink uses Gauss–Legendre panels. */
#include "parisi/lattice.h"

#include "numerics/vector.h"

#include <gsl/gsl_integration.h>
#include <math.h>

enum {
    MOST_NODES = 40000, /* the lowest energy at the highest p needs 30,000 */
    PANEL_ORDER = 20    /* GSL holds a table for this order */
};

static bool reserve(jp_lattice *lattice, double count, jp_arena *arena) {
    if (!(count >= 1 && count <= MOST_NODES)) {
        return false;
    }
    lattice->count = (int)count;
    lattice->h = jp_arena_doubles(arena, (size_t)lattice->count + JP_LANES);
    lattice->weight = jp_arena_doubles(arena, (size_t)lattice->count + JP_LANES);
    return lattice->h && lattice->weight;
}

static bool pad(jp_lattice *lattice) {
    for (int i = lattice->count; i < lattice->count + JP_LANES; i++) {
        lattice->h[i] = lattice->h[lattice->count - 1];
        lattice->weight[i] = 0;
    }
    return true;
}

bool jp_lattice_point(jp_lattice *lattice, double h, jp_arena *arena) {
    if (!reserve(lattice, 1, arena)) {
        return false;
    }
    lattice->h[0] = h;
    lattice->weight[0] = 1;
    return pad(lattice);
}

/* On a line at distance d from the real one, a Gaussian of this width grows by exp(d²/2width²),
 * and the trapezoid rule's error is that times exp(−2πd/spacing). */
static double spacing_for(double width, double strip, double depth) {
    double distance = fmin(strip, width * sqrt(2 * depth));
    return 2 * M_PI * distance / (depth + distance * distance / (2 * width * width));
}

static bool lay_even(jp_lattice *lattice, const jp_resolution *need, double spacing,
                     jp_arena *arena) {
    /* With a short mantissa every node is exact, even for a narrow kernel far from 0. */
    int exponent;
    double mantissa = frexp(spacing, &exponent);
    spacing = ldexp(floor(mantissa * 64) / 64, exponent);
    double first = floor(need->low / spacing);
    if (fabs(first) > 0x1p45 || !reserve(lattice, ceil(need->high / spacing) - first + 1, arena)) {
        return false;
    }
    for (int i = 0; i < lattice->count; i++) {
        lattice->h[i] = (first + i) * spacing;
        lattice->weight[i] = spacing;
    }
    return pad(lattice);
}

/* One side of the map: (widest/growth) log(1 + start · exp(growth · u)). Its spacing is half of
 * the central one at u = 0, grows geometrically, and levels off at `widest`. */
typedef struct {
    double widest, start, growth;
} ramp;

static ramp make_ramp(double widest, double central, double growth) {
    return (ramp){widest, central / (2 * widest - central), growth};
}

static double ramp_height(ramp side, double rise) {
    return side.widest / side.growth * log1p(side.start * rise);
}

static double ramp_spacing(ramp side, double rise) {
    return side.widest * side.start * rise / (1 + side.start * rise);
}

/* The u at which the side alone reaches this height. */
static double ramp_extent(ramp side, double height) {
    double x = height * side.growth / side.widest;
    return (x + log(-expm1(-x) / side.start)) / side.growth;
}

static bool lay_graded(jp_lattice *lattice, const jp_resolution *need, double central,
                       double leftmost, double rightmost, jp_arena *arena) {
    /* Under the map a Gaussian is analytic within π/4 of the real growth·u. */
    double growth = 0.45 * M_PI * M_PI / need->depth;
    ramp left = make_ramp(leftmost, central, growth);
    ramp right = make_ramp(rightmost, central, growth);
    double offset = ramp_height(right, 1) - ramp_height(left, 1);
    double first = -ceil(ramp_extent(left, fmax(-need->low, 0) + ramp_height(left, 1)));
    double last = ceil(ramp_extent(right, fmax(need->high, 0) + ramp_height(right, 1)));
    if (!(growth * fmax(-first, last) < 600) || !reserve(lattice, last - first + 1, arena)) {
        return false;
    }
    for (int i = 0; i < lattice->count; i++) {
        double rise = exp(growth * (first + i));
        lattice->h[i] = ramp_height(right, rise) - ramp_height(left, 1 / rise) - offset;
        lattice->weight[i] = ramp_spacing(right, rise) + ramp_spacing(left, 1 / rise);
    }
    return pad(lattice);
}

/* Panels from 0 outwards, each at most three times as long as all before it. With no `rule` it
 * only counts them. */
static int lay_panels(const gsl_integration_glfixed_table *rule, double first, double widest,
                      double extent, double *h, double *weight, ptrdiff_t direction) {
    int panels = 0;
    for (double start = 0; start < extent && panels <= MOST_NODES; panels++) {
        double half = fmin(widest, fmax(first, 3 * start)) / 2;
        for (ptrdiff_t i = 0; rule && i < PANEL_ORDER; i++) {
            /* The table holds the positive half of the rule, rising. */
            ptrdiff_t from = i < PANEL_ORDER / 2 ? PANEL_ORDER / 2 - 1 - i : i - PANEL_ORDER / 2;
            ptrdiff_t to = direction * ((ptrdiff_t)panels * PANEL_ORDER + i);
            double x = i < PANEL_ORDER / 2 ? -rule->x[from] : rule->x[from];
            h[to] = (double)direction * (start + half * (1 + x));
            weight[to] = half * rule->w[from];
        }
        start += 2 * half;
    }
    return panels;
}

static bool lay_kinked(jp_lattice *lattice, const jp_resolution *need, jp_arena *arena) {
    /* How many standard deviations of a Gaussian one panel takes at this depth. */
    double span = 15.5 * exp(-need->depth / 34);
    double first = span * need->centre;
    int below = lay_panels(NULL, first, span * need->left, -need->low, NULL, NULL, -1);
    int above = lay_panels(NULL, span * need->tail, span * need->right, need->high, NULL, NULL, 1);
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(PANEL_ORDER);
    bool laid = rule && reserve(lattice, (double)(below + above) * PANEL_ORDER, arena);
    if (laid) {
        double *h = lattice->h + (ptrdiff_t)below * PANEL_ORDER;
        double *weight = lattice->weight + (ptrdiff_t)below * PANEL_ORDER;
        lay_panels(rule, first, span * need->left, -need->low, h - 1, weight - 1, -1);
        lay_panels(rule, span * need->tail, span * need->right, need->high, h, weight, 1);
    }
    gsl_integration_glfixed_table_free(rule);
    return laid && pad(lattice);
}

bool jp_lattice_lay(jp_lattice *lattice, const jp_resolution *need, jp_arena *arena) {
    bool holds_zero = need->low < 0 && need->high > 0;
    if (need->strip == 0 && holds_zero) {
        return lay_kinked(lattice, need, arena);
    }
    double central = spacing_for(need->centre, need->strip ? need->strip : INFINITY, need->depth);
    double leftmost = spacing_for(need->left, INFINITY, need->depth);
    double rightmost = spacing_for(need->right, INFINITY, need->depth);
    if (!holds_zero || central > 0.6 * rightmost) {
        return lay_even(lattice, need, central, arena);
    }
    /* The map has already spread the nodes a little where φ has its singularities. */
    return lay_graded(lattice, need, 0.85 * central, leftmost, rightmost, arena);
}
