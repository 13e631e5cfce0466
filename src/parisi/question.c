#include "parisi/question.h"

#include <string.h>

void jp_answer_with(jp_answer *answer, const jp_solution *solution, jp_estimate estimate) {
    answer->value = estimate.value;
    answer->error = estimate.error;
    answer->bound = solution->value + 16 * DBL_EPSILON * solution->scale + solution->slack;
    answer->scale = solution->scale;
    answer->steps = solution->steps;
    answer->steps_error = solution->blur * solution->steps.layers + 64 * DBL_EPSILON;
    answer->trivial = false;
    memset(answer->faint_width, 0, sizeof answer->faint_width);
}

void jp_answer_trivially(jp_answer *answer) {
    answer->value = answer->error = answer->bound = answer->scale = 0;
    answer->trivial = true;
}
