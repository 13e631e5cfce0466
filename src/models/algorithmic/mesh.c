/* A layer of width Δ, in the place of the best y, costs about K y′² Δ⁵, where K is ξ″² times the
 * peak of φ″. That y is ξ‴/(2 ξ″^(3/2)) where ξ″ is small, like that of spherical spins, and the
 * inverse root of the variance left near q = 1. Layers are evenly spaced in a coordinate that makes
 * each cost the same, so that n of them err by a series from n⁻⁴. */
#include "models/algorithmic/mesh.h"

#include <float.h>
#include <gsl/gsl_interp.h>

static const double log_odds_step = 0.04; /* powers take over from one another within 0.07 */

/* ξ'(1) − ξ'(q), with its digits near q = 1. */
static double variance_left(const jp_glass *glass, double u) {
    double log_q = u > M_LN2 ? log1p(-exp(-u)) : log(-expm1(-u));
    double sum = 0;
    for (size_t i = 0; i < glass->mixture.count; i++) {
        jampa_term term = glass->mixture.terms[i];
        sum -= term.p > 1 ? term.coefficient * term.p * expm1((term.p - 1) * log_q) : 0;
    }
    return sum;
}

/* The fifth root of K y′², in the log odds of q. No term of y′ is let cancel another. */
static double density(const jp_glass *glass, double log_odds) {
    double q = 1 / (1 + exp(-log_odds)), rest = 1 / (1 + exp(log_odds));
    double curvature = jp_xi(glass, 2, q) + DBL_MIN;
    double growth = jp_xi(glass, 3, q) / curvature;
    double slope =
        0.35 / (rest * sqrt(rest)) + 0.3 * (jp_xi(glass, 4, q) / curvature + growth * growth);
    return q * rest * pow(sqrt(curvature) * (1 + 1 / sqrt(rest)) * slope * slope, 0.2);
}

static double log_odds_at(double sample) {
    return (sample - JP_MESH_SAMPLES / 2.0) * log_odds_step;
}

void jp_mesh_prepare(const jp_glass *glass, jp_mesh *mesh) {
    mesh->glass = glass;
    mesh->coordinate[0] = 0;
    for (int i = 0; i < JP_MESH_SAMPLES; i++) {
        mesh->coordinate[i + 1] = mesh->coordinate[i] + density(glass, log_odds_at(i + 0.5));
    }
    for (int i = 0; i <= JP_MESH_SAMPLES; i++) {
        mesh->coordinate[i] /= mesh->coordinate[JP_MESH_SAMPLES];
    }
}

double jp_mesh_coordinate(const jp_mesh *mesh, double u) {
    double sample = fmax((log(expm1(u)) - log_odds_at(0)) / log_odds_step, 0);
    if (sample >= JP_MESH_SAMPLES) {
        return 1;
    }
    const double *below = &mesh->coordinate[(int)sample];
    return below[0] + (sample - floor(sample)) * (below[1] - below[0]);
}

static double place(const jp_mesh *mesh, double wanted) {
    size_t i = gsl_interp_bsearch(mesh->coordinate, wanted, 0, JP_MESH_SAMPLES);
    const double *below = &mesh->coordinate[i];
    return log1p(exp(log_odds_at((double)i + (wanted - below[0]) / (below[1] - below[0]))));
}

/* The mean over layer j, by variance, of a y with the right powers at both ends. */
static double guess(const jp_glass *glass, const jp_steps *steps, int j) {
    double from = jp_steps_q(steps, j);
    double to = jp_steps_q(steps, j + 1);
    double before = variance_left(glass, steps->u[j]);
    double after = j + 1 < steps->layers ? variance_left(glass, steps->u[j + 1]) : 0;
    double variance =
        after > jp_xi(glass, 1, to) ? jp_xi(glass, 1, to) - jp_xi(glass, 1, from) : before - after;
    variance = fmax(variance, jp_xi(glass, 2, from) * jp_steps_width(steps, j));
    double share = (jp_xi(glass, 1, from) + variance / 2) / jp_xi(glass, 1, 1);
    return (sqrt(jp_xi(glass, 2, to)) - sqrt(jp_xi(glass, 2, from))) / variance +
           1.4 * share / (sqrt(before) + sqrt(after));
}

typedef struct {
    int count;
    double middle[JP_MOST_LAYERS], log_ratio[JP_MOST_LAYERS];
} ratios;

static void read_guide(const jp_mesh *mesh, const jp_steps *guide, ratios *known) {
    known->count = 0;
    for (int j = !jp_steps_pinned(guide); j < guide->layers; j++) {
        double end = jp_mesh_coordinate(mesh, j + 1 < guide->layers ? guide->u[j + 1] : INFINITY);
        double middle = (jp_mesh_coordinate(mesh, guide->u[j]) + end) / 2;
        known->middle[known->count] = middle;
        known->log_ratio[known->count++] = log(guide->y[j] / guess(mesh->glass, guide, j));
    }
}

static double ratio_at(const ratios *known, double middle) {
    const double least = 0.02;
    if (known->count < 2) {
        return 1;
    }
    int i = 1;
    while (i + 1 < known->count && known->middle[i] < middle) {
        i++;
    }
    double along = (middle - known->middle[i - 1]) / (known->middle[i] - known->middle[i - 1]);
    along = fmin(fmax(along, 0), 1);
    return fmax(exp((1 - along) * known->log_ratio[i - 1] + along * known->log_ratio[i]), least);
}

void jp_lay_mesh(const jp_mesh *mesh, double from, int cells, const jp_steps *guide,
                 jp_steps *steps) {
    ratios known = {0};
    if (guide) {
        read_guide(mesh, guide, &known);
    }
    double start = jp_mesh_coordinate(mesh, from);
    double stride = (1 - start) / cells;
    int first = from > 0;
    *steps = (jp_steps){.layers = first + cells};
    for (int i = 0, j = first; i < cells; i++, j++) {
        steps->u[j] = i ? place(mesh, start + i * stride) : from;
    }
    for (int i = 0, j = first; i < cells; i++, j++) {
        steps->y[j] = ratio_at(&known, start + (i + 0.5) * stride) * guess(mesh->glass, steps, j);
    }
}
