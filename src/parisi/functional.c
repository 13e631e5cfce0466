#include "parisi/functional.h"

#include "numerics/task.h"
#include "platform/blas.h"
#include "platform/system.h"

#include <stdlib.h>

/* Only the pages in use are ever touched. Many thin layers before a wide one need the most. */
static const size_t first_arena = (size_t)16 << 20;
static const size_t largest_arena = (size_t)64 << 20;

/* malloc hands a plain block out again for the next row. An aligned one would go back to the
 * system each time, and its page faults would hold up every thread. */
static bool resize_arena(jp_engine *engine, size_t bytes) {
    /* A few steps stay within the first part. More are served best by huge pages, whose faults
     * would otherwise take a fifth of a short run. */
    const size_t huge_page = (size_t)2 << 20, first_part = (size_t)768 << 10;
    char *block = malloc(bytes + huge_page);
    if (block) {
        char *memory = block + huge_page - ((uintptr_t)block + first_part) % huge_page;
        jp_prefer_huge_pages(memory + first_part, bytes - first_part);
        free(engine->block);
        engine->block = block;
        engine->arena = (jp_arena){.memory = memory, .size = bytes};
    }
    return block != NULL;
}

jampa_status jp_engine_open(jp_engine *engine, jampa_call *call) {
    size_t matrix = (size_t)JP_MOST_VARIABLES * JP_MOST_VARIABLES;
    *engine = (jp_engine){.hessian = malloc(2 * matrix * sizeof(double)), .call = call};
    if (!engine->hessian || !resize_arena(engine, first_arena)) {
        jp_engine_close(engine);
        return jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    }
    engine->factor = engine->hessian + matrix;
    jampa_status status = jp_blas_reserve(call);
    if (status != JAMPA_OK) {
        jp_engine_close(engine);
    }
    return status;
}

void jp_engine_close(jp_engine *engine) {
    free(engine->block);
    free(engine->hessian);
}

bool jp_engine_carry_on(jp_engine *engine) {
    engine->cancelled = engine->cancelled || !jp_carry_on(engine->call, 0);
    return !engine->cancelled;
}

typedef struct {
    jp_tape *tape;
    int count;
    jp_expr all[JP_MOST_VARIABLES];
} variables;

static jp_expr next_variable(variables *made, double value) {
    made->all[made->count] = jp_variable(made->tape, made->count, value);
    return made->all[made->count++];
}

/* A variable that is the logarithm of `value`. */
static jp_expr positive(variables *made, double value) {
    return value > 0 ? jp_apply(next_variable(made, 0), (jp_jet){value, value, value})
                     : jp_constant(made->tape, 0);
}

static void express_layers(const jp_model *model, const jp_steps *steps, variables *made,
                           jp_layers *layers) {
    layers->count = steps->layers;
    layers->spare = positive(made, steps->spare);
    layers->q[steps->layers] = jp_constant(made->tape, 1);
    jp_expr lambda_later =
        steps->spare > 0 ? layers->spare : jp_constant(made->tape, jp_last_lambda(model, steps));
    jp_expr u_later = jp_constant(made->tape, INFINITY);
    double rest_later = 0;
    for (int j = steps->layers; j-- > 0;) {
        double width = jp_steps_width(steps, j);
        double area = steps->y[j] * width;
        jp_expr lambda = j ? positive(made, lambda_later->value + area) : NULL;
        jp_expr u = j ? next_variable(made, steps->u[j]) : jp_constant(made->tape, 0);
        double rest = exp(-u->value);
        layers->q[j] = jp_apply(u, (jp_jet){jp_steps_q(steps, j), rest, -rest});
        layers->width[j] =
            jp_binary(u, u_later, width,
                      (jp_partials){.a = -rest, .b = rest_later, .aa = rest, .bb = -rest_later});
        if (j > 0) {
            jp_expr rise = jp_binary(lambda, lambda_later, area, (jp_partials){.a = 1, .b = -1});
            layers->y[j] = jp_divide(rise, layers->width[j]);
        }
        lambda_later = lambda;
        u_later = u;
        rest_later = rest;
    }
    layers->y[0] = positive(made, steps->y[0]);
}

static void evaluate(const jp_problem *problem, const jp_steps *steps, int order,
                     jp_evaluation *out) {
    jp_tape tape;
    jp_tape_start(&tape, &problem->engine->arena, order);
    variables made;
    made.tape = &tape;
    made.count = 0;
    jp_layers layers = {.depth = problem->depth, .stability = problem->stability};
    express_layers(&problem->model, steps, &made, &layers);
    /* The model gets a copy of s, so that its own dependence on y[0] can be read off. */
    jp_expr s = layers.y[0];
    jp_expr lowest = layers.y[0] = jp_affine(layers.y[0], 1, 0);
    jp_terms terms = problem->model.terms(problem->model.data, &layers);
    jp_expr result = terms.functional;
    bool has_scale = terms.scale > 0 || terms.functional->value > 0;
    out->scale = terms.scale > 0 ? terms.scale : terms.functional->value;
    if (jp_is_rate(problem)) {
        jp_expr factor = jp_needs_pin(problem) ? jp_multiply(s, terms.weight) : terms.weight;
        result = jp_multiply(factor, jp_affine(terms.functional, 1, -problem->load));
        /* Far past the threshold the load's term is the larger. */
        out->scale = fmax(out->scale * factor->value, -result->value);
    }
    out->size = made.count;
    out->hessian = problem->engine->hessian;
    out->value = tape.failed || !has_scale || isinf(result->value) ? NAN : result->value;
    if (order == 0 || isnan(out->value)) {
        return;
    }
    jp_tape_sweep(result, made.count, out->hessian);
    for (int i = 0; i < made.count; i++) {
        out->gradient[i] = made.all[i]->adjoint;
    }
    for (int j = 0; j < steps->layers; j++) {
        out->in_y[j] = (j ? layers.y[j] : lowest)->adjoint;
        out->in_q[j] = layers.q[j]->adjoint;
    }
}

void jp_engine_clear(jp_engine *engine) {
    engine->arena = (jp_arena){.memory = engine->arena.memory, .size = engine->arena.size};
}

bool jp_engine_grow(jp_engine *engine) {
    const jp_arena *arena = &engine->arena;
    return arena->ran_out && arena->size < largest_arena && resize_arena(engine, 2 * arena->size);
}

void jp_evaluate(const jp_problem *problem, const jp_steps *steps, int order, jp_evaluation *out) {
    do {
        jp_engine_clear(problem->engine);
        evaluate(problem, steps, order, out);
    } while (jp_engine_grow(problem->engine));
}
