/* Layers on which to minimise over all y ≥ 0, rising or not. */
#ifndef JP_MESH_H
#define JP_MESH_H

#include "models/spins/mixture.h"

enum { JP_MESH_SAMPLES = 1800 };

/* A coordinate from 0 at q = 0 to 1 at q = 1, sampled evenly in the log odds of q. */
typedef struct {
    const jp_glass *glass;
    double coordinate[JP_MESH_SAMPLES + 1];
} jp_mesh;

/* The mesh keeps the pointer. */
void jp_mesh_prepare(const jp_glass *glass, jp_mesh *mesh);

double jp_mesh_coordinate(const jp_mesh *mesh, double u);

/* Lays `cells` layers from u = `from` to q = 1, after one of height 0 if `from` is above 0. The
 * heights follow those of `guide`, a minimum on another such mesh, or a guess if it is null. */
void jp_lay_mesh(const jp_mesh *mesh, double from, int cells, const jp_steps *guide,
                 jp_steps *steps);

#endif
