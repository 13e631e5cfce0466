/* The least overlap, where high powers leave the value blind to it. */
#ifndef JP_FIRST_ATOM_H
#define JP_FIRST_ATOM_H

#include "parisi/question.h"

/* Puts it in its place, and returns its error there; or 0 if the descent had placed it. */
double jp_place_first_atom(const jp_problem *problem, jp_estimate magnetisation, jp_answer *answer);

#endif
