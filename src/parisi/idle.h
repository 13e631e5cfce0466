/* A high power q^p adds next to no variance until q is near 1. On that idle stretch the fields are
 * the same at every q, so the true y has one jump there at most, at q = ⟨φ′²⟩. The value is blind
 * to how many atoms stand for it, and to where they are. */
#ifndef JP_IDLE_H
#define JP_IDLE_H

#include "parisi/question.h"

bool jp_is_idle(const jp_model *model, double q);

/* Makes them one, and puts it in its place. A lone pinned one stays unless it `may_unpin`. */
void jp_place_idle_atoms(const jp_problem *problem, bool may_unpin, jp_answer *answer);

#endif
