/* The minimum of a Gibbs measure's functional, with any number of steps. */
#ifndef JP_EQUILIBRIUM_H
#define JP_EQUILIBRIUM_H

#include "models/thermal/observables.h"
#include "parisi/question.h"

typedef struct {
    int steps; /* heights between 0 and the cap, or JAMPA_STEPS_FULL */
    double tolerance;
    bool detailed;
    /* Null, or shown each ladder that is climbed, as in a jp_question. */
    void (*inspect)(const jp_ladder *ladder, void *data);
    void *inspected;
} jp_accuracy;

typedef struct {
    jp_answer answer;
    jp_observables observables;
    jampa_pieces pieces;  /* with x in the place of y */
    bool single_state;    /* and that is the true minimum, since the potential has no dip */
    bool faint;           /* the last atom is placed to first order, as it gains too little */
    double first_q_error; /* of a first atom that the value could not place */
    double height_error[JP_MOST_LAYERS]; /* relative, if detailed */
    jp_steps parent;                     /* the solution before its last atom broke */
} jp_equilibrium;

/* A volume's load must be below the threshold for that many steps. */
jampa_status jp_equilibrate(const jp_gibbs *gibbs, jp_accuracy accuracy, jp_equilibrium *found,
                            jampa_call *call);

#endif
