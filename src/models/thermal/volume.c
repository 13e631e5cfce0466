/* Gardner's volume. With the self-overlap q̂ and Λ(q) = ∫ x from q to 1, the entropy is the least
 *
 *     ½ [∫ dq/Λ up to q̂ + log(1 − q̂)] + α φ(0, 0),
 *
 * for the flow from the logarithm of the chance that the rest of the field lands in the set. */
#include "models/thermal/volume.h"

#include "models/constraints/set_terminal.h"
#include "numerics/gauss.h"
#include "numerics/task.h"
#include "parisi/tuning.h"

enum { MOMENTS = 5 };

/* Adds the moments of z − origin over the tail beyond a wall at z. */
static void add_tail(double *moments, double weight, double z, double origin) {
    double excess[MOMENTS];
    jp_excess_moments(fabs(z), MOMENTS - 1, excess);
    for (int m = 1; m < MOMENTS && z <= 0; m += 2) {
        excess[m] = -excess[m];
    }
    for (int done = 0; done < MOMENTS - 1; done++) {
        for (int m = MOMENTS - 1; m > done; m--) {
            excess[m] += (z - origin) * excess[m - 1];
        }
    }
    for (int m = 0; m < MOMENTS; m++) {
        moments[m] += weight * excess[m];
    }
}

static double wall_at(const jampa_set *set, size_t i) {
    return i % 2 ? set->intervals[i / 2].high : set->intervals[i / 2].low;
}

typedef struct {
    double slope, stiffness; /* φ' and −φ'' */
    jp_field_means field;
} wall_means;

/* The derivatives of φ are the cumulants of the standard normal z, given that h + z · width lands
 * in the set. Outside the set they are taken about the nearest wall, to keep their digits. */
static void add_field(wall_means *sum, double weight, const jampa_set *set, double h,
                      double width) {
    const double negligible = 100; /* in z² */
    double nearest = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < 2 * set->count; i++) {
        double z = (wall_at(set, i) - h) / width;
        nearest = fabs(z) < fabs(nearest) ? z : nearest;
        inside = z <= 0 ? i % 2 == 0 : inside;
    }
    double origin = inside ? 0 : nearest;
    double unit = inside ? 0 : jp_log_normal_cdf(-fabs(nearest));
    double m[MOMENTS] = {inside, 0, inside, 0, 3 * inside};
    for (size_t i = 0; i < 2 * set->count; i++) {
        double z = (wall_at(set, i) - h) / width;
        if (z * z - nearest * nearest < negligible) {
            double mass = exp(jp_log_normal_cdf(-fabs(z)) - unit);
            add_tail(m, (z > 0) == (i % 2 == 0) ? mass : -mass, z, origin);
        }
    }
    double mean = m[1] / m[0];
    double second = m[2] / m[0] - mean * mean;
    double third = m[3] / m[0] - mean * (3 * second + mean * mean);
    double fourth =
        m[4] / m[0] - 3 * second * second - mean * (4 * third + mean * (6 * second + mean * mean));
    double variance = width * width;
    sum->slope += weight * (origin + mean) / width;
    sum->stiffness += weight * (1 - second) / variance;
    jp_add_field(&sum->field, weight,
                 (double[]){(origin + mean) / width, (second - 1) / variance,
                            third / (variance * width), fourth / (variance * variance)});
}

static wall_means average_fields(const jp_flow *flow, const jampa_set *set, double width) {
    wall_means sum = {0};
    for (int j = 0; j < flow->layers; j++) {
        if (!flow->levels[j].layer.targets) {
            return sum;
        }
    }
    const jp_level *level = &flow->levels[flow->layers];
    for (int n = 0; n < level->layer.targets; n++) {
        const jp_row *row = &level->layer.rows[n];
        add_field(&sum, level->law[row->node], set, row->x, width);
    }
    return sum;
}

/* ξ' to ξ''''. The last two only shape x(q), so differences will do. */
static void kernel_slopes(const jampa_kernel *kernel, double q, double rest, double *slope) {
    double step = 1e-4 * rest;
    jp_jet here = jp_kernel_at(kernel, q, rest);
    double next = jp_kernel_at(kernel, q + step, rest - step).curvature;
    double after = jp_kernel_at(kernel, q + 2 * step, rest - 2 * step).curvature;
    slope[1] = here.slope;
    slope[2] = here.curvature;
    slope[3] = (4 * next - 3 * here.curvature - after) / (2 * step);
    slope[4] = (here.curvature - 2 * next + after) / (step * step);
}

/* At an atom where ξ has the derivatives k, and the room has these moments. */
static jp_stability stability_of(double alpha, const double *k, const jp_room_moments *room,
                                 const jp_field_means *field) {
    double square = room->square;
    double factor = alpha * square;
    double cube = k[1] * k[1] * k[1];
    double response = factor * (k[1] * k[1] * field->d2d2 + k[2] * field->d1d1);
    double restoring =
        2 * (response * room->cube / (square * square) + factor * cube * field->d2d2d2);
    double x = factor * (3 * k[1] * k[2] * field->d2d2 + cube * field->d3d3 + k[3] * field->d1d1) /
               restoring;
    double bend = (3 * k[2] * k[2] + 4 * k[1] * k[3]) * field->d2d2 + k[4] * field->d1d1 +
                  6 * k[1] * k[1] * k[2] * jp_response_slope(field, x) +
                  cube * k[1] * jp_response_curvature(field, x);
    double sphere_bend =
        6 * (2 * room->cube * room->cube / square - room->fourth) / (square * square);
    return (jp_stability){1 - response, x, restoring,
                          (factor * bend - sphere_bend * x * x / square) / restoring};
}

/* The fields push q up by α ξ' ⟨φ'²⟩, and the sphere holds it back by its spread. */
static jp_gibbs_state state_of(const jp_constraint *constraint, double alpha,
                               const jp_layers *layers, const jp_room *room,
                               const wall_means *means) {
    int last = layers->count - 1;
    double k[MOMENTS], force = means->field.d1d1;
    kernel_slopes(constraint->kernel, layers->q[last]->value, layers->width[last]->value, k);
    return (jp_gibbs_state){.pull = log(fmax(alpha * k[1] * force, DBL_MIN) / room->spread),
                            .last = stability_of(alpha, k, &room->at[last], &means->field),
                            .softness = 0.5 / room->at[last].square,
                            .slope = means->slope,
                            .force = force,
                            .stiffness = means->stiffness};
}

/* For the atoms below the last. The flow may have a layer more, for a random field. */
static void tell_stability(const jp_constraint *constraint, double alpha, const jp_layers *layers,
                           const jp_room *room, const jp_flow *flow) {
    /* Across a wider layer the density grows too fast to be interpolated. */
    const double widest_share = 0.85;
    int last = layers->count - 1;
    double rest = layers->width[last]->value;
    for (int j = last; j-- > 0;) {
        double k[MOMENTS];
        rest += layers->width[j]->value;
        kernel_slopes(constraint->kernel, layers->q[j]->value, rest, k);
        jp_field_means field = jp_level_means(flow, j + flow->layers - last);
        layers->stability[j] = stability_of(alpha, k, &room->at[j], &field);
        if (layers->width[j]->value > widest_share * rest) {
            layers->stability[j].density = NAN;
        }
    }
}

/* φ(0, start). A constant term of ξ is a random field, in a layer of its own with x = 0. */
static jp_expr run_flow(const jp_constraint *constraint, const jp_layers *layers, jp_flow *flow,
                        wall_means *means) {
    int last = layers->count - 1;
    jp_expr variance[JP_MOST_LAYERS + 1], y[JP_MOST_LAYERS + 1];
    jp_kernel_variances(constraint->kernel, layers, variance + 1);
    double constant = jp_kernel_at(constraint->kernel, 0, 1).value;
    int first = constant > 0 ? 0 : 1;
    variance[0] = jp_constant(layers->spare->tape, constant);
    variance[1] = jp_affine(variance[1], 1, JP_LEAST_VARIANCE - constant * (1 - 2 * DBL_EPSILON));
    y[0] = jp_constant(layers->spare->tape, 0);
    for (int j = 0; j < last; j++) {
        y[j + 1] = layers->y[j];
    }
    jp_expr rest = variance[last + 1];
    if (first > last) {
        if (means) {
            add_field(means, 1, &constraint->set, constraint->start, sqrt(rest->value));
        }
        return jp_apply(rest, jp_set_log_mass(&constraint->set, constraint->start, rest->value));
    }
    jp_terminal terminal =
        jp_volume_terminal(&constraint->set, rest, layers->depth + constraint->extra_depth);
    *flow = jp_constraint_flow(constraint, terminal, layers, variance + first, last + 1 - first);
    flow->y = y + first;
    jp_expr phi = jp_flow_run(flow);
    flow->y = flow->variance = NULL;
    if (means && !phi->tape->failed) {
        *means = average_fields(flow, &constraint->set, sqrt(rest->value));
    }
    return phi;
}

jp_terms jp_volume_terms(const jp_constraint *constraint, double alpha, const jp_layers *layers,
                         const jp_room *room, jp_gibbs_state *state) {
    wall_means means = {0};
    jp_flow flow = {0};
    jp_expr phi = run_flow(constraint, layers, &flow, state ? &means : NULL);
    if (state) {
        *state = state_of(constraint, alpha, layers, room, &means);
    }
    if (layers->stability && !phi->tape->failed) {
        tell_stability(constraint, alpha, layers, room, &flow);
    }
    jp_expr functional = jp_add_scaled(room->functional, alpha, phi);
    return (jp_terms){.functional = functional,
                      .weight = jp_constant(functional->tape, 1),
                      .scale = fmax(room->size - alpha * phi->value, DBL_MIN)};
}

static jp_terms terms(const jp_gibbs *gibbs, const jp_layers *layers, jp_gibbs_state *state) {
    jp_sphere sphere = jp_sphere_terms(layers, 1);
    jp_room_moments at[JP_MOST_LAYERS] = {0};
    double lambda = 0;
    for (int j = layers->count; j-- > 0;) {
        lambda += (j + 1 < layers->count ? layers->y[j]->value : 1) * layers->width[j]->value;
        double square = lambda * lambda;
        at[j] = (jp_room_moments){square, square * lambda, square * square};
    }
    jp_room room = {sphere.functional, 0, sphere.spread, at};
    return jp_volume_terms(gibbs->system, gibbs->load, layers, &room, state);
}

static double variance_by(const void *system, double q) {
    return jp_kernel_at(((const jp_constraint *)system)->kernel, q, 1 - q).value;
}

double jp_narrowest_interval(const jp_constraint *constraint) {
    double narrowest = 1;
    for (size_t i = 0; i < constraint->set.count; i++) {
        narrowest =
            fmin(narrowest, constraint->set.intervals[i].high - constraint->set.intervals[i].low);
    }
    return narrowest;
}

jp_gibbs jp_volume_gibbs(const jp_constraint *constraint, double alpha) {
    const double usual_well = 6;
    bool convex = jp_is_perceptron(constraint) && constraint->start <= 0;
    /* A new state is no narrower than a gap, an interval, or the tail beyond a far wall. */
    double far = 1 + fabs(jp_set_gap(&constraint->set, constraint->start));
    double last_well = usual_well + 2 * log(far / jp_narrowest_interval(constraint)) +
                       2 * constraint->extra_depth / 3;
    jp_gibbs gibbs = {.terms = terms,
                      .clock = variance_by,
                      .system = constraint,
                      .traits = jp_constraint_traits(constraint),
                      .load = alpha,
                      .is_volume = true,
                      .last_well = convex ? 0 : last_well};
    gibbs.narrowest_gap = 1;
    for (size_t i = 1; i < constraint->set.count; i++) {
        const jampa_interval *interval = &constraint->set.intervals[i];
        gibbs.narrowest_gap = fmin(gibbs.narrowest_gap, interval->low - interval[-1].high);
    }
    gibbs.traits.crowding = 1;
    gibbs.traits.hard_walls = gibbs.traits.logarithmic = gibbs.traits.tells_stability = true;
    return gibbs;
}

/* The model with a set of intervals alone, which is kept in `intervals`. */
static jampa_constraint without_points(const jampa_constraint *model, jampa_set *intervals) {
    jampa_constraint solid = *model;
    intervals->count = 0;
    for (size_t i = 0; model->allowed && i < model->allowed->count; i++) {
        if (model->allowed->intervals[i].high > model->allowed->intervals[i].low) {
            intervals->intervals[intervals->count++] = model->allowed->intervals[i];
        }
    }
    solid.allowed = model->allowed ? intervals : NULL;
    return solid;
}

jampa_status jp_volume_prepare(double margin, const jampa_constraint *model,
                               jp_constraint *constraint, jampa_call *call) {
    const double least_width = 1e-6;
    jampa_status status = jp_constraint_prepare(margin, model, constraint, call);
    if (status != JAMPA_OK || !model->allowed) {
        return status;
    }
    jampa_set intervals;
    jampa_constraint solid = without_points(model, &intervals);
    if (intervals.count == 0) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the solutions of equations have no volume; allow an interval, such as "
                       "-0.1:0.1");
    }
    status = jp_constraint_prepare(margin, &solid, constraint, call);
    if (status == JAMPA_OK && jp_narrowest_interval(constraint) < least_width) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "an allowed interval is too narrow for a volume; give a width of %g or more",
                       least_width * constraint->unit);
    }
    return status;
}

jampa_status jp_volume_end(double margin, const jampa_constraint *model, int steps,
                           double tolerance, jampa_threshold_result *end, jampa_call *call) {
    jampa_set intervals;
    jampa_threshold_options options = jampa_threshold_defaults();
    options.margin = margin;
    options.constraint = without_points(model, &intervals);
    options.ansatz = JAMPA_ANSATZ_PARISI;
    options.steps = steps;
    options.tolerance = tolerance;
    jampa_status status = jampa_threshold(&options, end, call);
    return jp_has_result(status) ? JAMPA_OK : status;
}
