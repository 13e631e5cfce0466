/* The flow from q = 1 back to a given q. Across a layer, φ′ is the posterior mean of the later φ′,
 * and its higher derivatives follow from the posterior's cumulants. */
#include "models/algorithmic/phi.h"

#include "models/spins/cusp.h"
#include "models/spins/ising.h"
#include "numerics/gauss.h"
#include "numerics/vector.h"
#include "parisi/flow.h"

#include <string.h>

typedef struct {
    double phi, d1, d2, d3;
} jet;

/* A lone spin; β is infinite at zero temperature. */
static jet free_spin(double beta, double h) {
    if (isinf(beta)) {
        return (jet){fabs(h), (h > 0) - (h < 0), h == 0 ? INFINITY : 0};
    }
    double rare = exp(-2 * beta * fabs(h));
    double mean = tanh(beta * h), response = 4 * beta * rare / ((1 + rare) * (1 + rare));
    return (jet){fabs(h) + log1p(rare) / beta, mean, response, -2 * beta * mean * response};
}

static jet average(const jp_layer *layer, const jp_row *row, const jet *later, bool meets_cusp) {
    jet mean = {0};
    later += row->first;
    for (int i = 0; i < row->taps; i++) {
        mean.d1 += row->posterior[i] * later[i].d1;
    }
    for (int i = 0; i < row->taps; i++) {
        double deviation = later[i].d1 - mean.d1;
        double tilt = layer->y * deviation;
        mean.d2 += row->posterior[i] * (later[i].d2 + tilt * deviation);
        mean.d3 += row->posterior[i] * (later[i].d3 + tilt * (3 * later[i].d2 + tilt * deviation));
    }
    if (meets_cusp) {
        /* The cusp's φ″ is 2δ(h). */
        double peak = 2 * JP_INV_SQRT_2PI / sqrt(layer->variance) *
                      exp(-row->x * row->x / (2 * layer->variance) - layer->y * row->phi);
        mean.d2 += peak;
        mean.d3 = -peak * row->x / layer->variance - layer->y * mean.d1 * (peak + 2 * mean.d2);
    }
    return mean;
}

/* The derivatives on the starts, or null if the arena is full. */
static const jet *differentiate(const jp_flow *flow, double beta, jp_arena *arena) {
    int j = 0;
    while (j < flow->layers && flow->levels[j].layer.targets) {
        j++;
    }
    jet *later = NULL;
    for (; j >= 0; j--) {
        const jp_level *level = &flow->levels[j];
        size_t bytes = ((size_t)level->lattice.count + JP_LANES) * sizeof *later;
        jet *now = jp_arena_take(arena, bytes);
        if (!now) {
            return NULL;
        }
        memset(now, 0, bytes);
        for (int i = 0; i < level->lattice.count; i++) {
            now[i].d1 = copysign(1, level->lattice.h[i]);
        }
        for (int n = 0; n < level->layer.targets; n++) {
            const jp_row *row = &level->layer.rows[n];
            now[row->node] =
                later ? average(&level->layer, row, later, isinf(beta) && j + 1 == flow->layers)
                      : free_spin(beta, row->x);
        }
        later = now;
    }
    return later;
}

static bool run(jp_engine *engine, const jp_glass *glass, const jp_steps *steps, double q,
                int count, const double *h, jet *points) {
    const double depth = 32;
    jp_tape tape;
    jp_tape_start(&tape, &engine->arena, 0);
    int first = jp_layer_at(steps, q);
    int end = steps->layers - steps->capped;
    double beta = steps->capped ? steps->y[end] : INFINITY;
    double frozen_from = fmax(q, jp_steps_q(steps, end));
    double shift =
        steps->capped ? beta * (jp_xi(glass, 1, 1) - jp_xi(glass, 1, frozen_from)) / 2 : 0;
    if (q >= frozen_from) {
        for (int i = 0; i < count; i++) {
            points[i] = free_spin(beta, h[i]);
            points[i].phi += shift;
        }
        return true;
    }
    jp_layers layers = {.count = steps->layers};
    jp_expr variance[JP_MOST_LAYERS];
    layers.q[end] = jp_constant(&tape, frozen_from);
    for (int j = end; j-- > first;) {
        layers.y[j] = jp_constant(&tape, steps->y[j]);
        layers.q[j] = jp_constant(&tape, j > first ? jp_steps_q(steps, j) : q);
        layers.width[j] =
            jp_constant(&tape, j > first ? jp_steps_width(steps, j) : layers.q[j + 1]->value - q);
        variance[j] = jp_ising_variance(glass, &layers, j, 0);
    }
    jp_flow flow = {.terminal = jp_spin_terminal(&beta, &tape, depth),
                    .starts = h,
                    .start_count = count,
                    .depth = depth,
                    .layers = end - first,
                    .y = layers.y + first,
                    .variance = variance + first};
    jp_flow_run(&flow);
    const jet *found = tape.failed ? NULL : differentiate(&flow, beta, tape.arena);
    for (int i = 0; found && i < count; i++) {
        points[i] = found[i];
        points[i].phi = flow.levels[0].phi[i] + flow.levels[0].shift + shift;
    }
    return found != NULL;
}

/* To first order, a change in λ near q moves φ by φ′²/2 times it. */
static jampa_cavity_point mend(jet at, double y, jp_shortfall lack) {
    jampa_cavity_point point = {y + lack.y, at.phi + lack.tail / 2, at.d1, at.d2};
    if (lack.lambda != 0) {
        point.phi += lack.lambda * at.d1 * at.d1 / 2;
        point.phi_h += lack.lambda * at.d1 * at.d2;
        point.phi_hh += lack.lambda * (at.d2 * at.d2 + at.d1 * at.d3);
    }
    /* The true function is convex, with slopes of ±1 far out. */
    point.phi_h = fmin(fmax(point.phi_h, -1), 1);
    point.phi_hh = fmax(point.phi_hh, 0);
    return point;
}

bool jp_phi_at(jp_engine *engine, const jp_glass *glass, const jp_staircase *stairs, double q,
               int count, const double *h, jampa_cavity_point *points) {
    const jp_steps *steps = &stairs->steps;
    jet jets[JP_MOST_FIELDS];
    /* Behind very thin layers each h has nodes of its own, and only a few fit at once. */
    for (int first = 0, batch = count; first < count;) {
        batch = batch < count - first ? batch : count - first;
        bool done;
        do {
            jp_engine_clear(engine);
            done = run(engine, glass, steps, q, batch, h + first, jets + first);
        } while (!done && batch == 1 && jp_engine_grow(engine));
        if (!done && batch == 1) {
            return false;
        }
        first += done ? batch : 0;
        batch = done ? batch : (batch + 3) / 4;
    }
    jp_shortfall lack = jp_shortfall_at(glass, stairs, q);
    for (int i = 0; i < count; i++) {
        points[i] = mend(jets[i], steps->y[jp_layer_at(steps, q)], lack);
    }
    return true;
}
