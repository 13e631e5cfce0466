/* The flow carries the law forwards only inside each level's window. A path that leaves the window
 * never meets the wall again: to the right it diffuses freely, and to the left h/λ does. So the law
 * at q = 1 is a sum of Gaussians, one for each node where paths leave, and of the posteriors of
 * the last layer. The sum is smooth if no layer is wider than all that follows it. */
#include "parisi/law.h"

#include "numerics/gauss.h"

bool jp_law_prepare(jp_steps *steps) {
    for (int j = steps->layers - 1; j-- > 0;) {
        double span = steps->u[j + 1] - steps->u[j];
        int pieces = (int)ceil(span / M_LN2);
        if (steps->layers + pieces > JP_MOST_LAYERS) {
            return false;
        }
        for (int i = pieces; --i > 0;) {
            jp_steps_insert(steps, j + 1, steps->u[j] + span * i / pieces, steps->y[j]);
        }
    }
    return true;
}

jp_contacts jp_law_contacts(const jp_flow *flow) {
    jp_contacts sum = {0};
    for (int j = 1; j <= flow->layers; j++) {
        const jp_level *level = &flow->levels[j];
        for (int i = 0; i < level->lattice.count; i++) {
            if (jp_is_far(level, i) && level->lattice.h[i] < 0) {
                sum.mass += level->law[i];
                sum.mean -= level->law[i] * level->lattice.h[i] * level->stiffness->value;
            } else if (jp_is_far(level, i) && j < flow->layers) {
                sum.rest += level->law[i];
            }
        }
    }
    /* The last lattice may not reach so small a tail. */
    const jp_level *last = &flow->levels[flow->layers - 1];
    for (int i = last->first; i < last->end; i++) {
        sum.rest +=
            last->law[i] * exp(jp_log_normal_cdf(last->lattice.h[i] / sqrt(last->variance)) -
                               last->layer.y * last->phi[i]);
    }
    return (jp_contacts){sum.mass, sum.mean / sum.mass, sum.rest};
}

static double gaussian(double offset, double variance, double log_factor) {
    double exponent = log_factor - offset * offset / (2 * variance);
    return exponent < -700 ? 0 : JP_INV_SQRT_2PI / sqrt(variance) * exp(exponent);
}

double jp_law_density(const jp_flow *flow, double h) {
    const jp_level *last = &flow->levels[flow->layers - 1];
    double density = 0;
    double terminal = jp_far_field(JP_WALL, &last[1], h);
    for (int i = last->first; i < last->end; i++) {
        density += last->law[i] * gaussian(h - last->lattice.h[i], last->layer.variance,
                                           last->layer.y * (terminal - last->phi[i]));
    }
    double spread = 0;
    for (int j = flow->layers; --j > 0;) {
        const jp_level *level = &flow->levels[j];
        double shrink = h < 0 ? level->stiffness->value : 1;
        spread += level->variance * shrink * (h < 0 ? level[1].stiffness->value : 1);
        for (int i = 0; i < level->lattice.count; i++) {
            if (jp_is_far(level, i) && (level->lattice.h[i] < 0) == (h < 0)) {
                density += level->law[i] * gaussian(h - level->lattice.h[i] * shrink, spread, 0);
            }
        }
    }
    return density;
}
