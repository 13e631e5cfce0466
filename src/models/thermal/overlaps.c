#include "models/thermal/overlaps.h"

#include "parisi/pieces.h"

/* Whether the atom stands for a stretch of a band. One at a band's end may hold a jump too. */
static bool is_inside_band(const jampa_pieces *pieces, double q) {
    for (size_t i = 0; i < pieces->count; i++) {
        if (pieces->piece[i].from < q && q < pieces->piece[i].to) {
            return true;
        }
    }
    return false;
}

void jp_weigh_overlaps(jampa_overlaps *overlaps) {
    for (size_t j = 0; j < overlaps->count; j++) {
        jampa_overlap *step = &overlaps->steps[j];
        step->weight = step->x - (j ? step[-1].x : 0);
        bool inside =
            j > 0 && j + 1 < overlaps->count && is_inside_band(&overlaps->pieces, step->q);
        step->density =
            inside ? 2 * step->weight / (step[-1].one_minus_q - step[1].one_minus_q) : NAN;
    }
    /* A difference of steps is the slope somewhere between its neighbours. */
    for (size_t j = 0; j < overlaps->count; j++) {
        jampa_overlap *step = &overlaps->steps[j];
        step->density_error = NAN;
        if (!isnan(step->density)) {
            double change = NAN;
            for (size_t i = j > 2 ? j - 2 : 0; i <= j + 2 && i < overlaps->count; i++) {
                double apart = fabs((double)i - (double)j);
                change = fmax(change, fabs(overlaps->steps[i].density - step->density) / apart);
            }
            double span = step[-1].one_minus_q - step[1].one_minus_q;
            double noise = step[-1].error + step->error + DBL_EPSILON * step->density;
            step->density_error = (isnan(change) ? step->density : change) + 2 * noise / span;
        }
    }
}

void jp_export_overlaps(const jp_equilibrium *found, double unit, double unit_error,
                        jampa_overlaps *overlaps) {
    const jp_steps *steps = &found->answer.steps;
    int last = steps->layers - 1;
    overlaps->count = (size_t)steps->layers;
    overlaps->pieces = found->pieces;
    for (int j = 0; j <= last; j++) {
        double error = fmin(jp_step_error(&found->answer, j), 1);
        jampa_overlap *step = &overlaps->steps[j];
        *step = (jampa_overlap){.q = jp_steps_q(steps, j),
                                .one_minus_q = exp(-steps->u[j]),
                                .x = steps->y[j] / steps->y[last]};
        step->y = step->x / unit;
        step->q_error = j ? error * step->one_minus_q : 0;
        if (j > 0 && j < last && found->answer.structure.bands) {
            step->q_error = fmin(step->q_error, jp_steps_width(steps, j));
        }
        step->q_error += j == 1 ? found->first_q_error : 0;
        step->error = j < last ? found->height_error[j] * step->x : 0;
        step->y_error = (step->error + unit_error * step->x) / unit;
    }
    jp_weigh_overlaps(overlaps);
    /* The last step is the self-overlap, which is known far better in the limit. */
    jp_estimate self = found->observables.of[JP_OVERLAP];
    jampa_overlap *top = &overlaps->steps[last];
    top->q_error = fabs(self.value - top->q) + self.error;
}

void jp_export_one_overlap(jp_estimate q, jampa_overlaps *overlaps) {
    overlaps->count = q.value > 0 ? 2 : 1;
    overlaps->steps[0] = (jampa_overlap){.one_minus_q = 1, .density = NAN, .density_error = NAN};
    overlaps->steps[overlaps->count - 1] =
        (jampa_overlap){.q = q.value,
                        .one_minus_q = 1 - q.value,
                        .q_error = q.error,
                        .x = 1,
                        .y = 1 / (1 - q.value),
                        .y_error = q.error / ((1 - q.value) * (1 - q.value)),
                        .weight = 1,
                        .density = NAN,
                        .density_error = NAN};
    overlaps->pieces.count = 1;
    overlaps->pieces.piece[0] =
        (jampa_piece){JAMPA_JUMP,    .from = q.value,    .one_minus_from = 1 - q.value,
                      .to = q.value, .q_error = q.error, .y = 1};
}
