/* On a fixed mesh the functional is convex in the heights, so Newton's method needs no search. The
 * one boundary that moves is the first, where a field makes y jump from 0. */
#include "models/algorithmic/ising_reach.h"

#include "models/algorithmic/mesh.h"
#include "models/algorithmic/spherical_reach.h"
#include "models/spins/ising.h"
#include "numerics/task.h"
#include "numerics/trust.h"
#include "parisi/accuracy.h"

#include <string.h>

enum {
    FIRST_CELLS = 6,
    FEW_CELLS = 24,
    MANY_CELLS = 150,
    MOST_CELLS = 200,
    MOST_MESHES = 16,
    MOST_MOVES = 40
};

typedef struct {
    jp_engine engine;
    jp_model model;
    jp_mesh mesh;
    double depth;
    double value, gradient[JP_MOST_LAYERS];
} minimiser;

/* The first boundary moves in units of the narrower layer beside it. */
static double boundary_unit(const jp_steps *steps) {
    return fmin(jp_steps_width(steps, 0), jp_steps_width(steps, 1));
}

/* Variable i is the relative change of the i-th height from the end. */
static void express(minimiser *own, const jp_steps *steps) {
    jp_tape tape;
    jp_tape_start(&tape, &own->engine.arena, 2);
    int count = steps->layers;
    jp_expr variable[JP_MOST_LAYERS];
    jp_layers layers = {.count = count, .spare = jp_constant(&tape, 0), .depth = own->depth};
    layers.q[count] = jp_constant(&tape, 1);
    for (int i = 0, j = count - 1; i < count; i++, j--) {
        variable[i] = jp_variable(&tape, i, 0);
        layers.y[j] = jp_affine(variable[i], steps->y[j], steps->y[j]);
        layers.q[j] = jp_constant(&tape, jp_steps_q(steps, j));
        layers.width[j] = jp_constant(&tape, jp_steps_width(steps, j));
    }
    if (count > 1 && !jp_steps_pinned(steps)) {
        double unit = boundary_unit(steps);
        layers.q[1] = layers.width[0] = jp_affine(variable[count - 1], unit, layers.q[1]->value);
        layers.width[1] = jp_affine(variable[count - 1], -unit, layers.width[1]->value);
    }
    jp_expr functional = own->model.terms(own->model.data, &layers).functional;
    own->value = tape.failed ? NAN : functional->value;
    if (!tape.failed) {
        jp_tape_sweep(functional, count, own->engine.hessian);
    }
    for (ptrdiff_t i = 0; i < count && !tape.failed; i++) {
        own->gradient[i] = variable[i]->adjoint;
        /* The curvature in log y, where that is larger, keeps a height from being sent below 0. */
        own->engine.hessian[i * count + i] += fmax(own->gradient[i], 0);
    }
}

static void evaluate(minimiser *own, const jp_steps *steps) {
    do {
        jp_engine_clear(&own->engine);
        express(own, steps);
    } while (jp_engine_grow(&own->engine));
}

static void move_by(jp_steps *steps, const double *move) {
    for (int i = 0, j = steps->layers - 1; j >= 0; i++, j--) {
        steps->y[j] *= 1 + move[i];
    }
    if (!jp_steps_pinned(steps)) {
        steps->u[1] -= log1p(-move[steps->layers - 1] * boundary_unit(steps) * exp(steps->u[1]));
    }
}

/* Returns the least value, with what may be left to gain as its error. */
static jp_estimate minimise(minimiser *own, jp_steps *steps, double precision) {
    const double widest_radius = 0.7;
    double radius = widest_radius;
    jp_estimate least = {NAN, INFINITY};
    evaluate(own, steps);
    for (int moves = 0;
         moves < MOST_MOVES && isfinite(own->value) && jp_engine_carry_on(&own->engine); moves++) {
        double move[JP_MOST_LAYERS];
        double least_damping = 1e-15 * own->value;
        jp_quadratic model = {steps->layers, own->gradient, own->engine.hessian,
                              own->engine.factor};
        jp_trust_step step = jp_trust_solve(model, radius, radius, least_damping, 1e-9, move);
        least = (jp_estimate){own->value - step.gain,
                              step.gain *
                                  (step.damping <= least_damping ? fmin(10 * step.length, 2) : 10)};
        jp_steps before = *steps;
        double value_before = own->value;
        if (isnan(step.gain)) {
            break;
        }
        move_by(steps, move);
        if (least.error < precision * own->value) {
            break;
        }
        evaluate(own, steps);
        if (own->value < value_before + precision * value_before) {
            radius = fmin(2 * radius, widest_radius);
        } else {
            radius = step.length / 4;
            *steps = before;
            evaluate(own, steps);
        }
    }
    return least;
}

/* Where to lay a mesh's first boundary, in u. Under high powers, the ground state and coarse meshes
 * leave it where ξ'' is too small to pull it back: below this share of that at the boundary of
 * spherical spins, which is then close. */
static double unstranded(const jp_glass *glass, double u, double share) {
    double branching = jp_spherical_branching(glass);
    bool stranded =
        branching < 1 && jp_xi(glass, 2, -expm1(-u)) < share * jp_xi(glass, 2, branching);
    return stranded ? -log1p(-branching) : u;
}

static double first_boundary(const jp_glass *glass, const jp_steps *ground) {
    const double weak_field_u = 1e-3;
    return unstranded(glass, jp_steps_pinned(ground) ? weak_field_u : ground->u[1], 0.05);
}

/* From a minimum on another mesh, past any first layers that it has all but emptied. */
static double next_boundary(const jp_glass *glass, const jp_steps *guide) {
    const double empty_share = 0.01;
    double u = guide->u[1], area = 0;
    for (int j = 1; j < guide->layers / 2; j++) {
        double own = guide->y[j] * jp_steps_width(guide, j);
        u = area < empty_share * own ? guide->u[j] : u;
        area += own;
    }
    return unstranded(glass, u, 1e-5);
}

/* The boundary can cross only one layer on a mesh, so the coarsest is laid until it rests. */
static void place_boundary(minimiser *own, const jp_glass *glass, jp_steps *steps) {
    enum { MOST_ROUNDS = 30 };
    for (int round = 0; round < MOST_ROUNDS; round++) {
        jp_steps laid = *steps;
        minimise(own, steps, 1e-9);
        jp_steps guide = *steps;
        jp_lay_mesh(&own->mesh, next_boundary(glass, &guide), FIRST_CELLS, &guide, steps);
        if (fabs(steps->u[1] - laid.u[1]) < 0.2 * (laid.u[2] - laid.u[1])) {
            return;
        }
    }
}

jp_question jp_ising_question(const jp_glass *glass, double tolerance) {
    return (jp_question){.model = jp_ising_model(glass),
                         .load = NAN,
                         .steps = JAMPA_STEPS_FULL,
                         .tolerance = fmin(tolerance, JP_DEFAULT_TOLERANCE),
                         .s = 1};
}

jampa_status jp_find_ising_reach(const jp_glass *glass, const jp_steps *ground, double tolerance,
                                 jp_ising_reach *reach, jampa_call *call) {
    const double growth = 1.33;
    minimiser own = {.model = jp_ising_model(glass), .depth = fmin(9 - log(tolerance), 40)};
    own.depth = fmax(own.depth, 22);
    jampa_status status = jp_engine_open(&own.engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    double precision = fmax(30 * exp(-own.depth), 1e-15);
    double x[MOST_MESHES], values[MOST_MESHES];
    jp_steps *finest = &reach->minima[0];
    jp_steps steps;
    jp_mesh_prepare(glass, &own.mesh);
    double from = jp_has_field(glass) ? first_boundary(glass, ground) : 0;
    jp_lay_mesh(&own.mesh, from, FIRST_CELLS, NULL, &steps);
    if (from > 0) {
        place_boundary(&own, glass, &steps);
    }
    reach->value = (jp_estimate){NAN, INFINITY};
    for (int n = 0, cells = FIRST_CELLS; cells <= MOST_CELLS; n++) {
        jp_estimate least = minimise(&own, &steps, precision);
        if (!isfinite(least.error)) {
            break;
        }
        memmove(finest + 1, finest, (JP_KEPT_MINIMA - 1) * sizeof *finest);
        *finest = steps;
        x[n] = 1.0 / cells;
        values[n] = least.value;
        reach->value = jp_richardson(n + 1, x, values, 4);
        reach->value.error = 2 * reach->value.error + 5 * (least.error + precision * least.value);
        /* A few cells can all miss a feature near q = 1, and agree. */
        double doubt = fmin(pow((double)FEW_CELLS / cells, 3), 2);
        reach->value.error =
            fmax(reach->value.error, doubt * fabs(least.value - reach->value.value));
        /* The last mesh costs more than all the others, and is kept for the first six digits. */
        double allowed =
            cells < MANY_CELLS ? tolerance : fmax(tolerance, JP_DEFAULT_ALGORITHMIC_TOLERANCE);
        if (n >= JP_KEPT_MINIMA && reach->value.error < allowed * least.value) {
            break;
        }
        cells = (int)round(cells * growth);
        jp_lay_mesh(&own.mesh, from > 0 ? next_boundary(glass, finest) : 0, cells, finest, &steps);
    }
    status = own.engine.cancelled ? JAMPA_CANCELLED : JAMPA_OK;
    jp_engine_close(&own.engine);
    return status || isfinite(reach->value.error)
               ? status
               : jp_fail(call, JAMPA_FAILED, "the solver found no minimum for this input");
}
