#ifndef JP_ORDER_H
#define JP_ORDER_H

#include "parisi/solve.h"

/* The public form of an answer's steps. Each y is divided by `unit`. */
void jp_order_export(const jp_question *question, const jp_answer *answer, double unit,
                     jampa_order_parameter *order);

#endif
