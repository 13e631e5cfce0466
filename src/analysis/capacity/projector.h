/* Many projections on the cone of one cloud's points, under changing signs.
 *
 * Few points end with a weight. Coordinate ascent in single precision finds nearly the right ones,
 * and they are the first working set of the cloud's solver. */
#ifndef JP_PROJECTOR_H
#define JP_PROJECTOR_H

#include "instance/projection/cloud.h"

/* The Gram matrix in single precision, which all the cloud's projectors share. */
typedef struct {
    const jp_cloud *cloud;
    size_t stride;
    float *gram; /* null if the cloud gains nothing from it */
    float *inverse_squares;
} jp_rough_cloud;

/* False without memory. Close it either way. */
bool jp_rough_cloud_open(jp_rough_cloud *rough, const jp_cloud *cloud);
void jp_rough_cloud_close(jp_rough_cloud *rough);

static inline size_t jp_count_weights(const jp_cloud *cloud, const double *weights) {
    size_t positive = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        positive += weights[i] > 0;
    }
    return positive;
}

typedef struct jp_projector jp_projector;

/* Null without memory. */
jp_projector *jp_projector_new(const jp_rough_cloud *rough);
void jp_projector_free(jp_projector *projector);

/* As jp_cone_solve. If `height` is positive, `weights` brings a guess from jp_batch_guess, with
 * its guesser's height. */
jampa_status jp_project(jp_projector *projector, const double *signs, const double *linear,
                        double height, double *weights, double *maximum, jampa_call *call);

/* What a perfect guess would have saved the last projection, as a sum of cubes of sizes. */
double jp_projector_waste(const jp_projector *projector);

/* Whether a plane through the origin separates the signed points. It follows a projection at this
 * margin, which is not negative, and takes the same arguments. That mostly settles the matter. */
jampa_status jp_projection_separates(jp_projector *projector, const double *signs,
                                     const double *linear, const double *weights, double margin,
                                     bool *separable, jampa_call *call);

#endif
