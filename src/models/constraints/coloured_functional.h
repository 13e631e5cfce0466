/* Coloured patterns with steps, on the shell of unit vectors along which they have variance r².
 *
 * There they act as a perceptron at margin σ/r, with another entropy. Let each eigenvalue c have
 * the excess x = 1 − least/c, and the shell the excess X = 1 − least/r². Then
 *
 *     A = ½ min over ν ≥ 0 of [ν X + ∫ e(λ(q)) dq],    where e solves ⟨1/(e + ν x)⟩ = λ.
 *
 * That holds up to the spectrum's harmonic mean, where X = ⟨x⟩, and no threshold at a negative
 * margin lies beyond. A wider shell takes x = greatest/c − 1 and X = greatest/r² − 1 instead, so
 * that no term has the opposite sign to another. */
#ifndef JP_COLOURED_FUNCTIONAL_H
#define JP_COLOURED_FUNCTIONAL_H

#include "models/constraints/coloured.h"
#include "models/constraints/constraint.h"

enum {
    JP_EXCESS_PANELS = 146 /* from 1/JP_SPECTRUM_FLOOR down to rounding */,
    JP_EXCESS_NODES = 17
};

/* The law of x, as a few nodes that give the same means as all the eigenvalues do. */
typedef struct {
    int count;
    double x[JP_EXCESS_PANELS * JP_EXCESS_NODES + 1],
        weight[JP_EXCESS_PANELS * JP_EXCESS_NODES + 1];
    double mean;
    bool wide;
    double range;    /* greatest/least − 1 */
    double log_mean; /* ⟨log(c/least)⟩ */
} jp_excess_law;

/* Any eigenvalue below spectrum->least counts as that. */
void jp_excess_law_of(const jp_spectrum *spectrum, bool wide, jp_excess_law *law);

typedef struct {
    const jp_excess_law *law;
    jp_constraint perceptron; /* at the margin σ/r */
    double excess;
    double shift;  /* added to the excess, to first order */
    double spread; /* r²/least − 1 */
} jp_coloured_shell;

/* The shell at the place log(r²/least − 1), for a margin over the least standard deviation. */
jp_coloured_shell jp_shell_at(const jp_excess_law *law, double margin, double place);

/* The slope in the place of a problem's value at its minimum, where the steps need not follow the
 * shell. The problem's model must point to `shell`. */
double jp_shell_slope(const jp_problem *problem, const jp_steps *steps, jp_coloured_shell *shell,
                      double margin);

/* The model keeps the pointer. */
jp_model jp_coloured_model(const jp_coloured_shell *shell);

/* The shell's own part of Gardner's volume, for capped steps. With D = e + ν x, and λ(1) = 0, it is
 *
 *     ½ min over ν ≥ 0 of [ν X − 1 + e λ − ⟨log(D c/r²)⟩ at the last atom + ∫ e dq up to there]. */
typedef struct {
    jp_expr functional;
    double size;                             /* of the terms that cancel in it */
    double spread;                           /* −∫ de/dλ dq up to the last atom */
    jp_room_moments moments[JP_MOST_LAYERS]; /* ⟨D⁻ⁿ⟩ there; at each atom if stability is asked */
    /* How far the unit vectors' own overlap rises across each layer; and its rate at the last atom.
     */
    double rise[JP_MOST_LAYERS], last_rate;
} jp_shell_room;

void jp_measure_shell(const jp_coloured_shell *shell, const jp_layers *layers, jp_shell_room *room);

#endif
