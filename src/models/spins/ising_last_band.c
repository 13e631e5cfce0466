#include "models/spins/ising_last_band.h"

#include "models/spins/cusp.h"
#include "models/spins/ising.h"
#include "parisi/pieces.h"
#include "parisi/resample.h"
#include "parisi/solve.h"

/* SK in a random field of this variance shows the shape to a part in 1,000, well clear of rounding.
 */
static const double model_variance = 100;
static const double model_error = 5e-3;

typedef struct {
    const jp_glass *glass;
    jp_flow *flow;
} watcher;

static jp_terms watched_terms(const void *data, const jp_layers *layers) {
    const watcher *watch = data;
    jp_tape *tape = layers->spare->tape;
    jp_terminal cusp = jp_cusp_terminal(jp_constant(tape, 0));
    return (jp_terms){
        .functional = jp_ising_functional(watch->glass, layers, layers->count, cusp, watch->flow),
        .weight = jp_constant(tape, 1)};
}

/* ρ ξ″(1), or 0 if it is out of reach. The flow's lattices end where the law falls to exp(−depth).
 */
static double band_scale(const jp_glass *glass, const jp_steps *steps, jp_engine *engine) {
    enum { LEAST_DEPTH = 40, MOST_DEPTH = 320, DEPTH_IN_HAND = 15 };
    jp_flow flow;
    watcher watch = {glass, &flow};
    jp_problem problem = {
        .engine = engine, .model = {.terms = watched_terms, .data = &watch}, .load = NAN};
    for (int depth = LEAST_DEPTH; depth <= MOST_DEPTH; depth *= 2) {
        problem.depth = depth;
        jp_evaluation at;
        jp_evaluate(&problem, steps, 1, &at);
        if (isnan(at.value)) {
            break;
        }
        const jp_level *last = &flow.levels[flow.layers - 1];
        double density =
            jp_layer_density(&last->layer, last->law, 0, jp_far_field(&last[1], last[1].branch, 0));
        if (density > exp(DEPTH_IN_HAND - depth)) {
            return density * jp_xi(glass, 2, 1);
        }
    }
    return 0;
}

bool jp_add_last_band(const jp_glass *glass, jp_answer *answer, jampa_call *call) {
    enum { FEWEST_ATOMS = 4 };
    jp_steps steps = answer->steps;
    jp_survey *structure = &answer->structure;
    jp_band own = structure->bands ? structure->band[structure->bands - 1] : (jp_band){0};
    double own_error = own.reaches_one ? fmin(jp_step_error(answer, own.first), 0.2) : 0.2;
    if (own_error < model_error) {
        return false;
    }
    /* Atoms with no plateau after them are what could be seen of the band. */
    while (steps.layers > 1 && !answer->structure.flat[steps.layers - 1]) {
        steps.layers--;
    }
    jp_glass model = {.mixture = {2, {{1, model_variance}, {2, 0.5}}}};
    jp_question question = {.model = jp_ising_model(&model),
                            .load = NAN,
                            .steps = JAMPA_STEPS_FULL,
                            .tolerance = 1e-8,
                            .detailed = true};
    jp_engine engine;
    if (jp_engine_open(&engine, call) != JAMPA_OK) {
        return false;
    }
    double scale = band_scale(glass, &steps, &engine);
    double ratio = scale / band_scale(&model, &(jp_steps){.layers = 1}, &engine);
    jp_engine_close(&engine);
    /* The band also feels the y before it, and the slope of the law at 0. */
    double neglected = 10 * scale * (steps.y[steps.layers - 1] + sqrt(fabs(log(scale))));
    int room = JAMPA_MAX_STEPS + 1 - steps.layers;
    jp_answer shape;
    if (!(neglected + model_error < own_error) || room < FEWEST_ATOMS ||
        jp_solve(&question, &shape, call) != JAMPA_OK) {
        return false;
    }
    jp_band band = shape.structure.band[0];
    if (band.count > room) {
        jp_resample_band(&question.model, &shape.steps, band, room);
        band.count = room;
    }
    band.first = steps.layers;
    for (int j = 1; j <= band.count; j++) {
        jp_steps_insert(&steps, steps.layers,
                        shape.steps.u[j] - 2 * log(ratio) + log(jp_xi(glass, 2, 1)),
                        shape.steps.y[j] / ratio);
        answer->structure.flat[steps.layers - 1] = false;
        answer->faint_width[steps.layers - 1] = 0;
    }
    while (structure->bands > 0 && structure->band[structure->bands - 1].first >= band.first) {
        structure->bands--;
    }
    structure->flat[band.first - 1] = true;
    structure->band[structure->bands++] = band;
    answer->steps = steps;
    answer->steps_error = shape.steps_error + model_error + neglected;
    return true;
}
