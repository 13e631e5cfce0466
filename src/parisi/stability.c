#include "parisi/stability.h"

#include "parisi/pieces.h"
#include "parisi/tuning.h"

void jp_add_field(jp_field_means *sum, double weight, const double d[4]) {
    double response = weight * d[1] * d[1];
    sum->d1d1 += weight * d[0] * d[0];
    sum->slack += weight * (1 - d[0] * d[0]);
    sum->d2d2 += response;
    sum->d3d3 += weight * d[2] * d[2];
    sum->d4d4 += weight * d[3] * d[3];
    sum->d2d2d2 += response * d[1];
    sum->d2d3d3 += weight * d[1] * d[2] * d[2];
    sum->d2d2d2d2 += response * d[1] * d[1];
}

/* The derivatives of y φ are the cumulants of the row's posterior, less those of its Gaussian. */
static void differentiate_row(const jp_layer *layer, const jp_row *row, double d[4]) {
    const double *h = layer->source.h + row->first;
    double mass = 0, mean = 0, second = 0, third = 0, fourth = 0;
#pragma omp simd reduction(+ : mass, mean)
    for (int i = 0; i < row->taps; i++) {
        mass += row->posterior[i];
        mean += row->posterior[i] * (h[i] - row->x);
    }
    mean /= mass;
#pragma omp simd reduction(+ : second, third, fourth)
    for (int i = 0; i < row->taps; i++) {
        double offset = h[i] - row->x - mean;
        double square = row->posterior[i] * offset * offset;
        second += square;
        third += square * offset;
        fourth += square * offset * offset;
    }
    second /= mass;
    double cumulants[4] = {mean, second - layer->variance, third / mass,
                           fourth / mass - 3 * second * second};
    double unit = layer->y;
    for (int n = 0; n < 4; n++) {
        unit *= layer->variance;
        d[n] = cumulants[n] / unit;
    }
}

jp_field_means jp_level_means(const jp_flow *flow, int j) {
    jp_field_means sum = {0};
    for (int i = 0; i <= j; i++) {
        if (!flow->levels[i].layer.targets) {
            return sum;
        }
    }
    const jp_level *level = &flow->levels[j];
    const jp_layer *layer = &level->layer;
    double mass = 0;
    for (int n = 0; n < layer->targets; n++) {
        double d[4];
        differentiate_row(layer, &layer->rows[n], d);
        jp_add_field(&sum, level->law[layer->rows[n].node], d);
        mass += level->law[layer->rows[n].node];
    }
    /* The taps end where z² is twice the depth. */
    double noise = (4 * flow->depth * flow->depth * exp(-flow->depth) + 30 * DBL_EPSILON) /
                   (layer->y * layer->variance * layer->variance);
    sum.d4d4 = noise * sqrt(mass) < JP_FOURTH_DERIVATIVE_NOISE * sqrt(sum.d4d4) ? sum.d4d4 : NAN;
    return sum;
}

bool jp_measure_stability(const jp_problem *problem, const jp_steps *steps, jp_stability *at) {
    jp_problem watched = *problem;
    watched.stability = at;
    jp_evaluation evaluation;
    jp_evaluate(&watched, steps, 1, &evaluation);
    return !isnan(evaluation.value);
}

/* Whether the density may fall far below its ends. Its mean is the breakpoint's rise over the
 * width, which with those gives a parabola. */
static bool sags(const jp_stability ends[2], double width) {
    double first = ends[0].density, second = ends[1].density;
    double mean = (ends[1].breakpoint - ends[0].breakpoint) / width;
    double bend = 3 * (first + second) - 6 * mean;
    double slope = second - first - bend;
    return bend > fabs(second - first) &&
           first - slope * slope / (4 * bend) < fmin(first, second) / 2;
}

/* The least density inside layer j. */
static double lowest_density(const jp_problem *problem, const jp_steps *steps, int j) {
    jp_steps fine = *steps;
    for (int n = JP_SAG_CUTS; n > 0 && fine.layers < JP_MOST_LAYERS; n--) {
        double u = steps->u[j] + (steps->u[j + 1] - steps->u[j]) * n / (JP_SAG_CUTS + 1);
        jp_steps_insert(&fine, j + 1, u, steps->y[j]);
    }
    jp_stability at[JP_MOST_LAYERS];
    bool measured = jp_measure_stability(problem, &fine, at);
    double lowest = NAN;
    for (int i = j + 1; measured && i <= j + fine.layers - steps->layers; i++) {
        /* The bottom of a parabola through three neighbours. */
        double slope = (at[i + 1].density - at[i - 1].density) / 2;
        double bend = at[i + 1].density - 2 * at[i].density + at[i - 1].density;
        lowest =
            fmin(lowest, at[i].density - (fabs(slope) < bend ? slope * slope / (2 * bend) : 0));
    }
    return lowest;
}

static jp_sparsest find_gaps(const jp_problem *problem, const jp_steps *steps,
                             const jp_stability *at, bool *flat) {
    jp_sparsest sparsest = {.density = NAN};
    double least = INFINITY;
    for (int j = !jp_steps_pinned(steps); j + 1 < steps->layers; j++) {
        bool rises = at[j].density > 0 && at[j + 1].density > 0;
        bool sagging = rises && sags(at + j, jp_steps_width(steps, j));
        /* Between two close atoms that would split as one, a survey's V is only noise. */
        bool unstable = at[j].replicon + at[j + 1].replicon < 0;
        bool close = steps->u[j + 1] - steps->u[j] < JP_CLOSE_ATOMS;
        if (flat[j] && !(unstable && close && rises && !sagging)) {
            continue;
        }
        double lowest = fmin(at[j].density, at[j + 1].density);
        lowest = sagging ? fmin(lowest, lowest_density(problem, steps, j)) : lowest;
        flat[j] = lowest < 0;
        double bias = JP_DENSITY_BIAS * fabs(at[j].replicon) * steps->y[j] * exp(steps->u[j]);
        if (fabs(lowest) / bias < least) {
            least = fabs(lowest) / bias;
            sparsest = (jp_sparsest){j, lowest, at[j].replicon, least < 1};
        }
    }
    return sparsest;
}

static bool lies_in_band(const jp_survey *survey, int j) {
    for (int b = 0; b < survey->bands; b++) {
        if (survey->band[b].first <= j && j + 1 < survey->band[b].first + survey->band[b].count) {
            return true;
        }
    }
    return false;
}

static bool is_alone(const jp_answer *answer, int j) {
    const bool *flat = answer->structure.flat;
    bool is_first = j == !jp_steps_pinned(&answer->steps);
    return (is_first || flat[j - 1]) && (flat[j] || jp_is_cap(&answer->steps, j));
}

jp_sparsest jp_find_faint_features(const jp_problem *problem, jp_answer *answer) {
    const jp_steps *steps = &answer->steps;
    int first = !jp_steps_pinned(steps), last = steps->layers - 1;
    jp_stability at[JP_MOST_LAYERS];
    for (int j = first; problem->model.gapless && j < last; j++) {
        answer->structure.flat[j] = false;
    }
    if (!problem->model.tells_stability || first >= last ||
        !jp_measure_stability(problem, steps, at)) {
        return (jp_sparsest){.density = NAN};
    }
    /* Two atoms that are both firmly stable are no band, but one jump that a descent left in two.
     */
    for (int j = 1; j < last; j++) {
        if (!answer->structure.flat[j] &&
            fmin(at[j].replicon, at[j + 1].replicon) > JP_RESOLVED_REPLICON) {
            jp_answer_drop_atom(answer, j);
            return jp_find_faint_features(problem, answer);
        }
    }
    /* The last steps of a crowd are too coarse to say what the curve does. */
    for (int j = first; j <= last; j++) {
        bool resolved = at[j].replicon > -JP_RESOLVED_REPLICON || is_alone(answer, j);
        at[j].density = resolved ? at[j].density : NAN;
    }
    jp_sparsest sparsest = find_gaps(problem, steps, at, answer->structure.flat);
    /* A band of width w lowers the replicon by restoring · density · w²/24, once made one atom. A
     * last atom that the survey found alone is the caller's. */
    for (int j = first; j < last + lies_in_band(&answer->structure, last - 1); j++) {
        if (is_alone(answer, j) && at[j].replicon < -JP_CLEAR_REPLICON && at[j].density > 0) {
            answer->faint_width[j] = sqrt(-24 * at[j].replicon / (at[j].restoring * at[j].density));
        }
    }
    /* With no field, overlaps of 0 always occur, so a first atom that has left 0 stands for a band.
     */
    if (first == 1 && !problem->model.has_field && is_alone(answer, 1) && at[1].density > 0) {
        answer->faint_width[1] = fmax(answer->faint_width[1], jp_steps_q(steps, 1));
    }
    return sparsest;
}

/* The value's curvature in a plateau's y goes as the cube of its share of the variance. */
static double plateau_error(const jp_model *model, const jp_answer *answer, int j) {
    const jp_steps *steps = &answer->steps;
    double share = jp_steps_width(steps, j);
    if (model->clock) {
        share = fmin(share, (model->clock(model->data, jp_steps_q(steps, j + 1)) -
                             model->clock(model->data, jp_steps_q(steps, j))) /
                                model->clock(model->data, 1));
    }
    return jp_plateau_error(answer) / (share * sqrt(share) * fmin(steps->y[j], 1));
}

void jp_height_errors(const jp_problem *problem, const jp_answer *answer, double *errors) {
    const jp_steps *steps = &answer->steps;
    jp_stability at[JP_MOST_LAYERS];
    bool measured = answer->structure.bands && problem->model.tells_stability &&
                    jp_measure_stability(problem, steps, at);
    for (int j = 0; j + 1 < steps->layers; j++) {
        errors[j] =
            fmin(fmin(jp_step_error(answer, j), plateau_error(&problem->model, answer, j)), 1);
        if (answer->structure.flat[j] && lies_in_band(&answer->structure, j)) {
            /* The steps are too wide to have opened this gap. A large jump at the band's end
             * is no measure of them. */
            double rise = fmin(jp_steps_jump(steps, j), jp_steps_jump(steps, j + 1));
            errors[j] = fmax(errors[j], rise / steps->y[j]);
        }
        if (measured && !answer->structure.flat[j] && at[j].density > 0 && at[j + 1].density > 0) {
            /* The curve is the breakpoint, which errs by about as much as the replicon does. */
            double bulge = (at[j].density - at[j + 1].density) * jp_steps_width(steps, j) / 12;
            double mean = (at[j].breakpoint + at[j + 1].breakpoint) / 2 + bulge;
            double replicon = fmax(fabs(at[j].replicon), fabs(at[j + 1].replicon));
            double error =
                2 * (fabs(steps->y[j] - mean) + fabs(bulge)) / steps->y[j] + 4 * replicon;
            errors[j] = replicon < JP_RESOLVED_REPLICON ? fmin(errors[j], error) : errors[j];
        }
    }
}
