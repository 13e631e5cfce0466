#ifndef JP_SOLVE_STEPS_H
#define JP_SOLVE_STEPS_H

#include "parisi/question.h"
#include "parisi/search.h"

/* Answers a question that fixes the number of steps, with two searches as scratch. False if no
 * minimum is found. */
bool jp_solve_with_steps(const jp_question *question, jp_problem problem, jp_search searches[2],
                         jp_answer *answer);

#endif
