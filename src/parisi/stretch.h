/* Starts with more steps, made by sampling a run of steps more finely. */
#ifndef JP_STRETCH_H
#define JP_STRETCH_H

#include "parisi/survey.h"

/* Replaces the band's atoms, two or more, by `count` along the same curve. */
void jp_stretch(const jp_model *model, jp_steps *steps, jp_band band, int count);

/* The same, corrected by what the stretch missed between two minima of a nearby problem. */
void jp_stretch_like(const jp_model *model, jp_steps *steps, jp_band band, const jp_steps *coarse,
                     const jp_steps *fine);

#endif
