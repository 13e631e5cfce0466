/* The engine's tuning constants, each with its reason. "Depth" is minus the logarithm of the
 * relative error that quadrature may leave. */
#ifndef JP_TUNING_H
#define JP_TUNING_H

/* The flow: where φ is singular. These set the spacing of nodes near a kink. */

/* The zeros of Φ lie at 1.9 ± 2.8i widths. Later layers, with their larger y, bring them nearer. */
#define JP_WALL_STRIP 2.6
/* A cusp that a Gaussian has rounded has its zeros near ±2.1i widths; again a little is kept in
 * hand. */
#define JP_CUSP_STRIP 1.9
/* With a large y it becomes log cosh(rate · h), with zeros at ±iπ/2 over the rate. */
#define JP_COSH_STRIP 1.366
/* A rounded wall has a slope of √(2/π) widths over λ, which steepens a cusp in a narrow gap. */
#define JP_WALL_SLOPE 0.8

/* The flow: lattices. */

enum {
    JP_MOST_NODES = 40000, /* at one level; the lowest energy at the highest p needs 30,000 */
    JP_MOST_FOCI = 160     /* kinks in one patch: five for each of the most allowed intervals */
};
/* A Gauss–Legendre panel integrates a Gaussian over SPAN · exp(−depth/SPAN_DEPTH) of its widths: a
 * fit to the measured error for depths from 20 to 44. */
#define JP_PANEL_SPAN 15.5
#define JP_PANEL_SPAN_DEPTH 34
/* A Gaussian this many widths from a kink falls there faster than a panel follows. */
#define JP_DEEP_TAIL 4
/* Graded nodes spread by this over the depth, each from the last. A Gaussian stays analytic within
 * an angle of π/4, which allows π²/2; a tenth is kept in hand. */
#define JP_GROWTH 4.44
/* At a kink they are this share of an even lattice's spacing, as they have already spread where φ
 * is singular. */
#define JP_GRADED_SHARE 0.85
/* They keep that spacing over this many times the doubt about a cusp's place. */
#define JP_PLATEAU 1.2
/* Even nodes are cheaper to make. They are used around one kink if their spacing is this share of
 * the widest, and around several if there are at most this many times as many. */
#define JP_EVEN_SHARE 0.6
#define JP_EVEN_EXCESS 1.3
/* A patch's nodes overshoot it by up to a width, so patches nearer than this are joined. */
#define JP_PATCH_GAP 2.01

/* The flow: one layer. */

/* Where |y φ| is below this, the integral is at least exp(−2)/2, so log1p loses nothing. Elsewhere
 * it is far enough from 1 for a plain logarithm. */
#define JP_FLAT_LIMIT 2
/* Between two parabolas it can be smaller by the root of their squeeze. Below this one, that costs
 * under a digit. */
#define JP_STEEP_SQUEEZE 10
/* q^p underflows for large p. A layer this thin changes nothing, and can still be integrated. */
#define JP_LEAST_VARIANCE 1e-22
/* A layer of this variance needs about 10,000 nodes to span a standard normal law. */
#define JP_THINNEST_AT_WALL 1e-6

/* Newton's method. A move is measured by the relative changes that it makes in the spacings of
 * neighbouring atoms, in log y and in u = −log(1 − q). */

/* Within this the value is quadratic enough for the last move to go unevaluated. */
#define JP_SHORT_MOVE 0.03
/* The trust radius starts at a move that halves a spacing, and may grow to a few times that. */
#define JP_FIRST_RADIUS 0.5
#define JP_WIDEST_RADIUS 1.5
/* The share of a spacing that one move may close, so that atoms keep their order. */
#define JP_DEEPEST_CUT 0.95
/* A direction whose curvature is below this many times the noise runs along the valley. */
#define JP_VALLEY_CURVATURE 300
/* Beyond this u a last atom's gradient can be too small to move it, however far it is from its
 * place. */
#define JP_UNFELT_U 20
/* A last move this short leaves the steps exact enough to show, and this long, too blurred. */
#define JP_SETTLED_MOVE 1e-6
#define JP_BLURRED_MOVE 1e-2

/* The search with a fixed number of steps. */

/* It compares minima to this relative precision, with quadrature ten times finer. */
#define JP_SEARCH_PRECISION 1e-13
#define JP_SEARCH_DEPTH 32
/* Minima closer than this are not told apart, so it counts as error. */
#define JP_SEARCH_DOUBT 3e-12

/* The search: where the potential is probed, in u. */

/* The potential changes on the scale of 1 − q. */
#define JP_PROBE_SPACING 0.9
/* Where steps crowd towards q = 1, none beyond this gains more than rounding. */
#define JP_LAST_CROWDED_PROBE 32.0
/* A thinner layer's nodes would merge in rounding, around a kink that is not at h = 0. */
#define JP_LAST_RESOLVED_PROBE 48
/* Elsewhere little happens within 1/p of q = 1. But a new jump is born there, and a close survey
 * goes on to where it starts to gain more than rounding. */
#define JP_LAST_PLAIN_PROBE 10.0
#define JP_LAST_CLOSE_PROBE 15.0
/* A probe that cuts off less than this share of the variance needs a lattice 70 times too fine. */
#define JP_THINNEST_PROBE 2e-4

/* The search: where atoms hide. */

/* A stretch of q that gathers less than this share of the variance is idle. It is five times what
 * is too thin to probe. */
#define JP_IDLE_SHARE 1e-3
/* In u. From this near its well, an atom that gains more than rounding is found by Newton's method.
 */
#define JP_WELL_STRIDE 0.04
/* A jump below this share of y is tried without. Those of the finest bands are ten times larger. */
#define JP_FAINT_JUMP 1e-3

/* The limit in steps. */

/* A band's atoms grow by this factor at each refinement. Less would amplify noise in the fit, and
 * more would overshoot the tolerance at a cost that grows as their cube. */
#define JP_BAND_GROWTH 1.3
/* One that ends at a cap gains single atoms up to this size, which took the fewest instructions. */
#define JP_SINGLY_AT_CAP 7
/* A first atom with less than this share of the variance before it may belong at q = 0. */
#define JP_NEAR_PIN 1e-3
/* A cap this many times the y before it lends an atom no more weight than q = 1 would. */
#define JP_UNFELT_CAP 100
/* A band of n atoms is short of its limit by a series in 1/(n + shift). Each of these makes the
 * second term small: in general, and for a band that ends at the cap of a temperature. */
#define JP_SIZE_SHIFT 1.2
#define JP_SIZE_SHIFT_AT_CAP (-0.5)
/* Quadrature is kept a thousand times below the tolerance, always fine enough for Newton's method
 * in the valley, and never finer than rounding. */
#define JP_DEPTH_MARGIN 7
#define JP_COARSEST_DEPTH 22
#define JP_FINEST_DEPTH 40
/* The dips between n atoms are n⁻⁵ deep. This much more depth lets the survey tell them from noise.
 */
#define JP_DIP_DEPTH 12
/* The error of a pocket left open, over its promise, whose weight is only a guess. */
#define JP_POCKET_DOUBT 4
/* A dip within this factor of the noise may truly gain less than the noise. */
#define JP_SHALLOW_DIP 1e3
/* A band or pocket with this share of the allowed error is not worth refining. */
#define JP_SLIGHT_SHARE 0.025
/* Under a cap, a band that has this share of the value left to gain is refined once at least. A
 * refinement can make a new band, so their number is limited. */
#define JP_SLIGHTEST_BAND 1e-13
#define JP_MOST_UNTRIED_BANDS 4
/* Where the best s is 0 and the minimum is flat, the descent can stop at up to this. */
#define JP_FAINT_S 1e-3
/* Relatively nearer the threshold than this, rounding decides a rate's sign. */
#define JP_LEAST_EXCESS 1e-12
/* For an order parameter, whose last band may be faint. Any finer, and rounding makes false atoms.
 */
#define JP_FAINT_BAND_TOLERANCE 1e-12
/* Under a cap, one with less than this many times the precision left to gain would have its finer
 * steps placed by rounding. */
#define JP_SHOWN_BAND 3e3
/* In a settled band the deepest dip is up to 2.3 times the mean. */
#define JP_EVEN_DIP 2.5
/* Where one was deeper, the fit missed up to 0.05 of the excess. */
#define JP_DIP_YIELD 0.125

/* The shape of the limit. */

/* With a replicon nearer to 0 than this, the steps of a band resolve its curve. */
#define JP_RESOLVED_REPLICON 0.03
/* The error of an atom's place moves its replicon by less than this. */
#define JP_CLEAR_REPLICON 1e-6
/* The relative error in φ⁗ that leaves the sign of a band's density in doubt only where the
 * steps do too. */
#define JP_FOURTH_DERIVATIVE_NOISE 1e-2

/* At jamming a band's last layer adds about 1.8 λ(1) to λ. Where λ stays finite that falls to 0,
 * from below a watershed near 0.8. Below this it is surely falling. */
#define JP_FADING_AREA 0.3

#endif
