#ifndef JP_SOLVE_FULL_H
#define JP_SOLVE_FULL_H

#include "parisi/question.h"

/* Answers a question about the limit in k, with a ladder as scratch. False if no minimum is found.
 */
bool jp_solve_in_full(const jp_question *question, jp_problem problem, jp_ladder *ladder,
                      jp_answer *answer);

#endif
