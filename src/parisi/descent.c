/* The minimum lies in a long, curved valley: sliding the steps along the curve y(q) costs about
 * k⁻⁵ of what leaving the curve does. A straight move along the valley climbs its side, so a move
 * that fails is first followed back down to the floor, and only then judged. */
#include "parisi/descent.h"

#include "numerics/task.h"
#include "numerics/trust.h"
#include "parisi/basis.h"
#include "parisi/tuning.h"
#include "parisi/well.h"

#include <float.h>

typedef struct {
    const jp_problem *problem;
    jp_steps steps;
    jp_basis basis;
    jp_evaluation at;
    double move[JP_MOST_VARIABLES];
    double radius, damping;
    double first_value;
    bool blocked;    /* some point could not be evaluated */
    bool holds_size; /* λ(0) is kept as it is */
} walker;

/* Field by field, since most of a walker is large arrays that need no clearing. */
static void start_walker(walker *w, const jp_problem *problem, const jp_steps *steps,
                         double radius) {
    w->problem = problem;
    w->steps = *steps;
    w->radius = radius;
    w->blocked = w->holds_size = false;
    w->damping = w->at.value = w->at.scale = 0;
    w->at.size = 0;
}

static bool look(walker *w) {
    if (!jp_steps_in_order(&w->steps)) {
        return false;
    }
    jp_evaluate(w->problem, &w->steps, 2, &w->at);
    if (isnan(w->at.value)) {
        w->blocked = true;
        return false;
    }
    if (w->holds_size) {
        ptrdiff_t first = w->at.size - 2 + jp_steps_pinned(&w->steps);
        w->problem->engine->hessian[first * w->at.size + first] += JP_SIZE_STIFFNESS * w->at.scale;
    }
    jp_basis_at(&w->problem->model, &w->steps, &w->basis);
    jp_basis_gradient(&w->basis, w->at.gradient);
    jp_basis_hessian(&w->basis, w->at.hessian);
    return true;
}

/* What quadrature and rounding leave in a value. */
static double noise(const walker *w) {
    return w->at.scale * (exp(-w->problem->depth) + 4 * DBL_EPSILON);
}

/* A curvature that counts as none. */
static double faintest(const walker *w) {
    return w->at.scale * fmin(JP_FLAT_CURVATURE, JP_FLAT_SHARE_OF_NOISE * exp(-w->problem->depth));
}

static jp_trust_step plan(walker *w, double least_damping) {
    jp_quadratic model = {w->at.size, w->at.gradient, w->at.hessian, w->problem->engine->factor};
    return jp_trust_solve(model, fmin(w->radius, JP_DEEPEST_CUT), w->radius, least_damping,
                          w->damping / 4, w->move);
}

/* A move in y alone, which cannot slide along the valley. Spoils the Hessian. */
static jp_trust_step plan_heights(walker *w, double least_damping) {
    for (ptrdiff_t i = 0; i < w->at.size; i++) {
        w->at.hessian[i * w->at.size + i] +=
            w->basis.kind[i] == JP_PLACE ? JP_PLACE_STIFFNESS * w->at.scale : 0;
    }
    return plan(w, least_damping);
}

/* Makes the planned move, and says whether it ends at or below `wanted`. */
static bool advance(walker *w, jp_trust_step step, double wanted) {
    jp_basis_move(&w->basis, w->move, &w->steps);
    bool alive = look(w);
    if (alive && step.gain < noise(w) && step.length > 2 * JP_SHORT_MOVE) {
        /* The value cannot show the climb, so assume one. */
        plan_heights(w, step.damping);
        jp_basis_move(&w->basis, w->move, &w->steps);
        alive = look(w);
    }
    for (int n = 0; alive && w->at.value > wanted && n < JP_MOST_CORRECTIONS; n++) {
        double climb = w->at.value - wanted;
        jp_trust_step back = plan_heights(w, step.damping);
        if (!(back.gain > JP_RECOVERED_CLIMB * climb)) {
            return false;
        }
        jp_basis_move(&w->basis, w->move, &w->steps);
        alive = look(w);
    }
    return alive && w->at.value <= wanted;
}

/* The steps without the spacing that the planned move closes fastest, if it closes one fast. */
static bool without_closing_spacing(const walker *w, jp_steps *steps) {
    int fastest = -1;
    double speed = JP_CLOSING_SPEED;
    for (int i = 0; i < w->basis.size; i++) {
        int j = w->basis.layer[i];
        bool is_s = w->basis.kind[i] == JP_HEIGHT && j == 0;
        bool would_pin = w->basis.kind[i] == JP_PLACE && j == 1 && !jp_steps_pinned(&w->steps);
        bool can_close = w->basis.kind[i] != JP_SPARE && !(is_s && jp_needs_pin(w->problem)) &&
                         !(would_pin && w->problem->model.has_field);
        /* Under a cap the lowest height vanishes as the spacing above it opens. */
        bool sinks =
            w->steps.capped && w->basis.kind[i] == JP_HEIGHT && (j == 0 || w->steps.y[j - 1] == 0);
        double closing = sinks ? fabs(w->move[i]) : -w->move[i];
        if (can_close && closing > speed) {
            speed = closing;
            fastest = i;
        }
    }
    if (fastest < 0) {
        return false;
    }
    *steps = w->steps;
    if (w->basis.kind[fastest] == JP_PLACE) {
        jp_steps_drop_layer(steps, w->basis.layer[fastest] - 1);
    } else {
        bool above = steps->capped && w->move[fastest] < 0;
        jp_steps_drop_atom(steps, w->basis.layer[fastest] + above);
    }
    return true;
}

static bool adopt_below(walker *w, const jp_steps *steps, double ceiling) {
    jp_evaluation at;
    jp_evaluate(w->problem, steps, 0, &at);
    if (at.value < ceiling) {
        w->steps = *steps;
    }
    return at.value < ceiling;
}

/* A spacing that closes only ever gets closer to 0, so take it out once that beats the planned
 * move. */
static bool simplify(walker *w, jp_trust_step step) {
    jp_steps fewer;
    return without_closing_spacing(w, &fewer) &&
           adopt_below(w, &fewer, w->at.value - step.gain / 2 - noise(w));
}

/* Moves are straight in λ, so a long one can overturn a jump of y that has all but vanished, and
 * that jump holds every move back. Drops one that `trial` overturns, or any if that is null, so
 * long as the value stays below the start's. */
static bool drop_vanished_atom(walker *w, const jp_steps *trial) {
    for (int j = w->steps.layers - 1; j > 0; j--) {
        if (jp_steps_jump(&w->steps, j) < JP_FAINT_JUMP * w->steps.y[j] &&
            (!trial || jp_steps_jump(trial, j) <= 0)) {
            jp_steps fewer = w->steps;
            jp_steps_drop_atom(&fewer, j);
            if (!adopt_below(w, &fewer, w->first_value)) {
                return false;
            }
            w->radius = JP_FIRST_RADIUS;
            return true;
        }
    }
    return false;
}

/* Returns to the last good steps after a move that failed. */
static void back_off(walker *w, const jp_steps *good, double length) {
    jp_steps trial = w->steps;
    w->steps = *good;
    w->radius = length / 3;
    drop_vanished_atom(w, &trial);
}

static void keep(const walker *w, jp_solution *solution) {
    solution->steps = w->steps;
    solution->value = w->at.value;
    solution->scale = w->at.scale;
}

/* Brings a start down to the valley's floor, where the Hessian says which way the valley runs. */
static bool settle(walker *w, jp_solution *solution) {
    for (int n = 0; n < JP_MOST_SETTLINGS && w->steps.layers > 2; n++) {
        keep(w, solution);
        jp_trust_step step = plan_heights(w, faintest(w));
        jp_basis_move(&w->basis, w->move, &w->steps);
        if (!look(w) || w->at.value > solution->value + noise(w)) {
            w->steps = solution->steps;
            return look(w);
        }
        if (step.length < JP_NEAR_FLOOR) {
            break;
        }
    }
    return true;
}

/* It is too short to be worth evaluating, unless it overturns a faint jump. */
static void take_last_move(const walker *w, jp_trust_step step, jp_solution *solution) {
    jp_basis_move(&w->basis, w->move, &solution->steps);
    if (jp_steps_in_order(&solution->steps)) {
        solution->value -= step.gain;
    } else {
        solution->steps = w->steps;
        solution->slack += step.gain;
    }
}

static void walk(const jp_problem *problem, double precision, bool on_floor,
                 jp_solution *solution) {
    walker w;
    start_walker(&w, problem, &solution->steps, JP_FIRST_RADIUS);
    /* A slight error in the shape of y can far outweigh the distance from a threshold. The size of
     * y would follow that error, and have to come back once it is mended. */
    w.holds_size = problem->model.logarithmic && !on_floor && w.steps.layers > 4;
    solution->value = solution->slack = INFINITY;
    bool alive = look(&w);
    w.first_value = alive ? w.at.value : NAN;
    alive = alive && (on_floor || settle(&w, solution));
    for (int moves = 0, faint_moves = 0; alive && moves < JP_MOST_MOVES; moves++) {
        keep(&w, solution);
        solution->moves = moves;
        double enough = precision * w.at.scale;
        double least_damping = faintest(&w);
        jp_trust_step step = w.at.size ? plan(&w, least_damping) : (jp_trust_step){0};
        if (isnan(step.gain) || !jp_engine_carry_on(problem->engine)) {
            return;
        }
        bool held = w.holds_size;
        w.holds_size = held && step.gain > JP_SHAPED_GAIN;
        /* What a full Newton step leaves is of third order in its length. */
        bool full = step.damping <= least_damping;
        solution->slack =
            step.gain * (full ? fmin(1, JP_THIRD_ORDER * step.length) : JP_DAMPED_SLACK);
        solution->blur = full ? step.length : 1;
        /* A faint feature is followed to its own minimum, or it would mislead the survey. */
        faint_moves += solution->slack < enough;
        if (!held && solution->slack < enough &&
            (step.length < JP_SHORT_MOVE || faint_moves > JP_MOST_FAINT_MOVES)) {
            take_last_move(&w, step, solution);
            if (w.blocked && !full && w.radius < JP_FIRST_RADIUS) {
                /* A step held back by a failure says nothing of what lies beyond it. */
                w.radius = JP_FIRST_RADIUS;
                solution->slack = JP_DAMPED_SLACK * plan(&w, least_damping).gain;
            }
            return;
        }
        w.damping = step.damping;
        if ((moves == JP_MOST_MOVES / 2 && drop_vanished_atom(&w, NULL)) || simplify(&w, step)) {
            alive = look(&w);
        } else if (!advance(&w, step, solution->value - JP_ACCEPTED_GAIN * step.gain + noise(&w))) {
            back_off(&w, &solution->steps, step.length);
            alive = look(&w);
        } else if (solution->value - w.at.value > JP_TRUSTED_GAIN * step.gain) {
            w.radius = fmin(JP_WIDEST_RADIUS, fmax(w.radius, 2 * step.length));
        }
    }
    /* Still crawling, with the end not in sight. */
    solution->slack *= JP_MOST_MOVES;
}

/* Capped steps start with their first atom far from q = 0. If it belongs there, the value goes as a
 * high power of its q, and the descent stops short. */
static void try_pinning(const jp_problem *problem, double precision, jp_solution *solution) {
    const jp_model *model = &problem->model;
    if (!solution->steps.capped || jp_steps_pinned(&solution->steps) ||
        solution->steps.layers < 3) {
        return;
    }
    double gathered = model->clock ? model->clock(model->data, jp_steps_q(&solution->steps, 1)) /
                                         model->clock(model->data, 1)
                                   : model->has_field;
    if (gathered > JP_NEAR_PIN) {
        return;
    }
    jp_solution pinned = *solution;
    jp_steps_drop_layer(&pinned.steps, 0);
    jp_evaluation at;
    jp_evaluate(problem, &pinned.steps, 0, &at);
    if (at.value < solution->value + precision * solution->scale) {
        walk(problem, precision, true, &pinned);
        *solution = isfinite(pinned.value) ? pinned : *solution;
    }
}

static void walk_again(const jp_problem *problem, double precision, jp_solution *moved,
                       jp_solution *solution) {
    walk(problem, precision, false, moved);
    *solution = moved->value < solution->value + precision * solution->scale ? *moved : *solution;
}

/* A last state that has all but lost its weight costs less than rounding, yet would still pass for
 * the self-overlap. The potential tells it from one that is being born. */
static void drop_dying_state(const jp_problem *problem, double precision, jp_solution *solution) {
    const jp_steps *steps = &solution->steps;
    int last = steps->layers - 1;
    if (!steps->capped || jp_steps_atoms(steps) < 2 || solution->blur <= JP_SHORT_MOVE ||
        jp_steps_jump(steps, last) > JP_FAINT_JUMP * steps->y[last]) {
        return;
    }
    jp_solution fewer = *solution;
    fewer.steps.y[last - 1] = steps->y[last];
    jp_evaluation at;
    jp_evaluate(problem, &fewer.steps, 1, &at);
    if (!isnan(at.value) && at.in_y[last - 1] * steps->y[last] < -precision * solution->scale) {
        jp_steps_drop_atom(&fewer.steps, last);
        walk_again(problem, precision, &fewer, solution);
    }
}

void jp_descend(const jp_problem *problem, double precision, jp_solution *solution) {
    const jp_model *model = &problem->model;
    walk(problem, precision, false, solution);
    try_pinning(problem, precision, solution);
    if (!isfinite(solution->value)) {
        return;
    }
    drop_dying_state(problem, precision, solution);
    bool unfelt = solution->steps.u[solution->steps.layers - 1] > JP_UNFELT_U;
    if (model->place_last && (solution->blur > JP_SHORT_MOVE || unfelt)) {
        jp_solution moved = *solution;
        if (model->place_last(problem, &moved.steps) > JP_SHORT_MOVE) {
            walk_again(problem, precision, &moved, solution);
        }
    }
    if (model->clock_only) {
        jp_solution moved = *solution;
        if (jp_free_stranded_atom(problem, &moved.steps)) {
            walk_again(problem, precision, &moved, solution);
        }
    }
}

void jp_descend_further(const jp_problem *problem, double precision, jp_solution *solution) {
    walk(problem, precision, true, solution);
}

void jp_descend_to_floor(const jp_problem *problem, jp_steps *steps) {
    walker w;
    start_walker(&w, problem, steps, JP_SHORT_MOVE);
    for (int n = 0; n < JP_MOST_CORRECTIONS && look(&w); n++) {
        *steps = w.steps;
        jp_trust_step step = plan(&w, JP_VALLEY_CURVATURE * noise(&w));
        jp_basis_move(&w.basis, w.move, &w.steps);
        if (step.length < JP_SHORT_MOVE / 10 && jp_steps_in_order(&w.steps)) {
            *steps = w.steps;
            break;
        }
    }
}
