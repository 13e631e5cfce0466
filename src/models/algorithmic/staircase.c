#include "models/algorithmic/staircase.h"

#include "models/spins/cusp.h"
#include "models/spins/ising.h"

void jp_make_staircase(const jp_steps *steps, const jp_survey *survey, jp_staircase *stairs) {
    *stairs = (jp_staircase){.steps = *steps};
    for (int j = 0; j < steps->layers; j++) {
        stairs->in_band[j] = !survey && steps->y[j] > 0;
    }
    for (int b = 0; survey && b < survey->bands; b++) {
        jp_band band = survey->band[b];
        for (int j = band.first; j < band.first + band.count - !band.reaches_one; j++) {
            stairs->in_band[j] = !jp_is_cap(steps, j) && !survey->flat[j];
        }
    }
}

/* In the limit ⟨φ′²⟩ = q, and the susceptibility ⟨φ″⟩ is ∫ y dq from there on. The steps have both
 * right on average across a layer, where ⟨φ″⟩ + y ⟨φ′²⟩ is twice the slope of φ in its variance. */
static bool measure_tail(jp_arena *arena, const jp_glass *glass, jp_staircase *stairs) {
    const double depth = 28;
    const jp_steps *steps = &stairs->steps;
    int middle = steps->layers / 2;
    jp_tape tape;
    jp_tape_start(&tape, arena, 1);
    jp_layers layers = {.count = steps->layers};
    jp_expr variance[JP_MOST_LAYERS];
    layers.q[steps->layers] = jp_constant(&tape, 1);
    double area = steps->y[middle] * jp_steps_q(steps, middle);
    for (int j = steps->layers; j-- > 0;) {
        layers.y[j] = jp_constant(&tape, steps->y[j]);
        layers.q[j] = jp_constant(&tape, jp_steps_q(steps, j));
        layers.width[j] = jp_constant(&tape, jp_steps_width(steps, j));
        variance[j] = jp_ising_variance(glass, &layers, j, j ? 0 : jp_xi(glass, 1, 0));
        area += j >= middle ? steps->y[j] * layers.width[j]->value : 0;
    }
    variance[middle] = jp_variable(&tape, 0, variance[middle]->value);
    jp_flow flow = {.terminal = jp_cusp_terminal(jp_constant(&tape, 0)),
                    .start = glass->field,
                    .depth = depth,
                    .layers = steps->layers,
                    .y = layers.y,
                    .variance = variance};
    jp_expr phi = jp_flow_run(&flow);
    if (!tape.failed) {
        jp_tape_sweep(phi, 1, NULL);
        stairs->tail = jp_xi(glass, 2, 1) * (2 * variance[middle]->adjoint - area);
    }
    return !tape.failed;
}

bool jp_find_tail(jp_engine *engine, const jp_glass *glass, jp_staircase *stairs) {
    bool done;
    do {
        jp_engine_clear(engine);
        done = measure_tail(&engine->arena, glass, stairs);
    } while (!done && jp_engine_grow(engine));
    return done;
}

int jp_layer_at(const jp_steps *steps, double q) {
    int j = 0;
    while (j + 1 < steps->layers && jp_steps_q(steps, j + 1) <= q) {
        j++;
    }
    return j;
}

/* Right to first order even where the difference cancels. */
static double variance_between(const jp_glass *glass, double from, double width) {
    const double thin = 1e-8;
    return width < thin * from ? jp_xi(glass, 2, from) * width
                               : jp_xi(glass, 1, from + width) - jp_xi(glass, 1, from);
}

static double variance_of(const jp_glass *glass, const jp_steps *steps, int j) {
    return variance_between(glass, jp_steps_q(steps, j), jp_steps_width(steps, j));
}

/* dy/dv in layer j, from its neighbours in the band, the nearer counting for more. */
static double slope_in(const jp_glass *glass, const jp_staircase *stairs, int j) {
    const jp_steps *steps = &stairs->steps;
    double own = variance_of(glass, steps, j);
    double sum = 0, weight = 0;
    for (int other = j - 1; other <= j + 1; other += 2) {
        if (other >= 0 && other < steps->layers && stairs->in_band[other]) {
            double distance = (own + variance_of(glass, steps, other)) / 2;
            sum += (other - j) * (steps->y[other] - steps->y[j]) / (distance * distance);
            weight += 1 / distance;
        }
    }
    double steepest = 2 * steps->y[j] / own; /* keeps y from falling below 0 */
    return weight > 0 && isfinite(sum) ? fmin(fmax(sum / weight, -steepest), steepest) : 0;
}

jp_shortfall jp_shortfall_at(const jp_glass *glass, const jp_staircase *stairs, double q) {
    const jp_steps *steps = &stairs->steps;
    int j = jp_layer_at(steps, q);
    double variance = variance_of(glass, steps, j);
    jp_shortfall lack = {.tail = stairs->tail};
    if (!(variance > 0)) {
        return lack;
    }
    if (j + 1 == steps->layers && !steps->capped) {
        /* There λ goes as the root of the variance left. */
        double share = fmin(variance_between(glass, q, 1 - q) / variance, 1);
        double area = steps->y[j] * variance;
        lack.tail = (area + stairs->tail) * sqrt(share) - area * share;
    } else if (stairs->in_band[j]) {
        double from = jp_steps_q(steps, j);
        double t = variance_between(glass, from, q - from) / variance;
        double rise = slope_in(glass, stairs, j) * variance;
        lack.y = rise * (t - 0.5);
        lack.lambda = rise * variance * (t * (1 - t) - 1 / 6.0) / 2;
    }
    return lack;
}
