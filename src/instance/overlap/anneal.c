/* Limited-memory BFGS on log ‖failures‖_p − log |w|. The unknowns are x and, last, the offset. The
 * heights are linear in them, so a line search makes no pass over the points, which is why a
 * general minimiser is not used. */
#include "instance/overlap/anneal.h"

#include "numerics/task.h"
#include "platform/blas.h"
#include "platform/simd.h"

#include <stdlib.h>
#include <string.h>

static const double NEGLIGIBLE = 1e-6; /* a pull, next to that of the worst point */
static const double SETTLED = 1e-3;    /* a gain, times p, that ends a doubling */
static const double SUFFICIENT = 1e-4; /* Armijo's share of the promised gain */
enum { MEMORY = 6, MAX_HALVINGS = 20 };

struct jp_anneal {
    const jp_span *span;
    jp_coarse coarse;
    int unknowns, doubling;
    int remembered;
    double *heights, *height_change, *pulls; /* by point */
    double *w, *w_change, *middle, *sum;     /* by column */
    double *x, *gradient, *change, *moves[MEMORY], *bends[MEMORY];
    double pull_scale, value;
    size_t steps;
    double offset_unit; /* makes the last unknown move the heights as much as the others do */
};

jp_anneal *jp_anneal_new(const jp_span *span) {
    const jp_points *points = span->points;
    size_t width = points->dimension + 1;
    jp_anneal *a = calloc(1, sizeof *a);
    if (!a) {
        return NULL;
    }
    a->heights = malloc((3 * points->count + (7 + 2 * MEMORY) * width) * sizeof(double));
    if (!jp_coarse_init(&a->coarse, points) || !a->heights) {
        jp_anneal_free(a);
        return NULL;
    }
    a->span = span;
    a->unknowns = (int)span->rank + 1;
    a->height_change = a->heights + points->count;
    a->pulls = a->height_change + points->count;
    double *room = a->pulls + points->count;
    double **vectors[] = {&a->w, &a->w_change, &a->middle, &a->sum,
                          &a->x, &a->gradient, &a->change};
    for (size_t k = 0; k < 7; k++, room += width) {
        *vectors[k] = room;
    }
    for (size_t k = 0; k < MEMORY; k++, room += 2 * width) {
        a->moves[k] = room;
        a->bends[k] = room + width;
    }
    jp_points_middle(points, a->middle);
    return a;
}

void jp_anneal_free(jp_anneal *anneal) {
    if (anneal) {
        jp_coarse_release(&anneal->coarse);
        free(anneal->heights);
        free(anneal);
    }
}

JP_VECTORISED static void find_heights(const jp_anneal *a, const double *x, double *w,
                                       double *heights) {
    const jp_points *points = a->span->points;
    jp_span_direction(a->span, x, w);
    jp_coarse_products(&a->coarse, points->count, NULL, w, heights);
    double base = jp_lanes_dot(points->dimension, a->middle, w);
    double offset = points->sides == 2 ? a->offset_unit * x[a->span->rank] : 0;
    for (size_t i = 0; i < points->count; i++) {
        heights[i] += base + points->signs[i] * offset;
    }
}

/* The objective a step along the change. Leaves each point's failure to the power p − 1. */
JP_VECTORISED static double objective(jp_anneal *a, double step) {
    const jp_points *points = a->span->points;
    double *pulls = a->pulls;
    double worst = 0;
#pragma omp simd reduction(max : worst)
    for (size_t i = 0; i < points->count; i++) {
        pulls[i] = -(a->heights[i] + step * a->height_change[i]);
        worst = jp_larger(worst, pulls[i]);
    }
    double power = 2 << a->doubling;
    double least = worst * pow(NEGLIGIBLE, 1 / (power - 1));
    double inverse = 1 / worst;
    double total = 0;
    int doubling = a->doubling;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < points->count; i++) {
        double failure = pulls[i] > least ? pulls[i] * inverse : 0;
        double pull = failure;
        for (int k = 0; k < JP_ANNEAL_DOUBLINGS - 1; k++) {
            pull = k < doubling ? pull * pull * failure : pull;
        }
        pulls[i] = pull;
        total += pull * failure;
    }
    double squared_length = 0;
    for (size_t l = 0; l < points->dimension; l++) {
        squared_length += pow(a->w[l] + step * a->w_change[l], 2);
    }
    a->pull_scale = -inverse / total;
    return log(worst) + log(total) / power - log(squared_length) / 2;
}

JP_VECTORISED static void find_gradient(jp_anneal *a) {
    const jp_points *points = a->span->points;
    double total = 0;
    double lean = 0;
#pragma omp simd reduction(+ : total, lean)
    for (size_t i = 0; i < points->count; i++) {
        total += a->pulls[i];
        lean += a->pulls[i] * points->signs[i];
    }
    jp_coarse_sum(&a->coarse, points->count, NULL, a->pulls, a->sum);
    double squared_length = jp_lanes_dot(points->dimension, a->w, a->w);
    for (size_t l = 0; l < points->dimension; l++) {
        a->sum[l] = a->pull_scale * (a->sum[l] + total * a->middle[l]) - a->w[l] / squared_length;
    }
    jp_span_coordinates(a->span, a->sum, a->gradient);
    a->gradient[a->span->rank] = points->sides == 2 ? a->offset_unit * a->pull_scale * lean : 0;
}

/* The two-loop recursion. With nothing remembered, a step of about |x|/p down the gradient. */
static void find_change(jp_anneal *a) {
    int n = a->unknowns;
    int oldest = a->remembered > MEMORY ? a->remembered - MEMORY : 0;
    double shares[MEMORY];
    double curvatures[MEMORY];
    double scale = cblas_ddot(n, a->x, 1, a->x, 1) / (2 << a->doubling);
    cblas_dcopy(n, a->gradient, 1, a->change, 1);
    for (int k = a->remembered - 1; k >= oldest; k--) {
        int m = k % MEMORY;
        curvatures[m] = cblas_ddot(n, a->moves[m], 1, a->bends[m], 1);
        shares[m] = cblas_ddot(n, a->moves[m], 1, a->change, 1) / curvatures[m];
        cblas_daxpy(n, -shares[m], a->bends[m], 1, a->change, 1);
        if (k == a->remembered - 1) {
            scale = curvatures[m] / cblas_ddot(n, a->bends[m], 1, a->bends[m], 1);
        }
    }
    cblas_dscal(n, scale, a->change, 1);
    for (int k = oldest; k < a->remembered; k++) {
        int m = k % MEMORY;
        double back = cblas_ddot(n, a->bends[m], 1, a->change, 1) / curvatures[m];
        cblas_daxpy(n, shares[m] - back, a->moves[m], 1, a->change, 1);
    }
    cblas_dscal(n, -1, a->change, 1);
}

static void take_step(jp_anneal *a, double step) {
    const jp_points *points = a->span->points;
    double *move = a->moves[a->remembered % MEMORY];
    double *bend = a->bends[a->remembered % MEMORY];
    cblas_daxpy((int)points->count, step, a->height_change, 1, a->heights, 1);
    cblas_daxpy((int)points->dimension, step, a->w_change, 1, a->w, 1);
    cblas_dcopy(a->unknowns, a->gradient, 1, bend, 1);
    find_gradient(a);
    for (int l = 0; l < a->unknowns; l++) {
        move[l] = step * a->change[l];
        a->x[l] += move[l];
        bend[l] = a->gradient[l] - bend[l];
    }
    a->remembered = cblas_ddot(a->unknowns, move, 1, bend, 1) > 0 ? a->remembered + 1 : 0;
}

/* The value after one step, which is the same if none gains. */
static double descend(jp_anneal *a, double value) {
    find_change(a);
    find_heights(a, a->change, a->w_change, a->height_change);
    double slope = cblas_ddot(a->unknowns, a->gradient, 1, a->change, 1);
    for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
        double step = ldexp(1, -halvings);
        double next = objective(a, step);
        if (next <= value + SUFFICIENT * step * slope) {
            take_step(a, step);
            return next;
        }
    }
    return value;
}

void jp_anneal_start(jp_anneal *anneal, const double *x) {
    const jp_points *points = anneal->span->points;
    size_t rank = anneal->span->rank;
    memcpy(anneal->x, x, rank * sizeof *x);
    anneal->x[rank] = anneal->offset_unit = 0;
    find_heights(anneal, anneal->x, anneal->w, anneal->heights);
    anneal->offset_unit = cblas_dnrm2((int)points->count, anneal->heights, 1) /
                          (sqrt((double)points->count) * cblas_dnrm2((int)rank, x, 1));
    memset(anneal->w_change, 0, points->dimension * sizeof(double));
    memset(anneal->height_change, 0, points->count * sizeof(double));
}

jampa_status jp_anneal_run(jp_anneal *anneal, int first_doubling, int last_doubling, int steps,
                           double *x, jampa_call *call) {
    for (anneal->doubling = first_doubling; anneal->doubling <= last_doubling; anneal->doubling++) {
        double value = objective(anneal, 0);
        anneal->remembered = 0;
        find_gradient(anneal);
        for (int step = 0; step < steps && isfinite(value); step++) {
            double before = value;
            value = descend(anneal, value);
            anneal->steps++;
            if (!jp_carry_on(call, 0)) {
                return JAMPA_CANCELLED;
            }
            if (value == before ||
                (step > 2 && (before - value) * (2 << anneal->doubling) < SETTLED)) {
                break;
            }
        }
        anneal->value = value;
    }
    memcpy(x, anneal->x, anneal->span->rank * sizeof *x);
    return JAMPA_OK;
}

double jp_anneal_value(const jp_anneal *anneal) {
    return anneal->value;
}

size_t jp_anneal_steps(const jp_anneal *anneal) {
    return anneal->steps;
}
