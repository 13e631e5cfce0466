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
/* Spacings wider than this are measured against it, so that one move changes y or 1 − q by a few
 * e-folds. */
#define JP_WIDEST_SPACING 2.0
enum {
    JP_MOST_MOVES = 120,     /* a descent that takes more is crawling */
    JP_MOST_FAINT_MOVES = 8, /* that gain too little to show, which lets a faint feature settle */
    JP_MOST_SETTLINGS = 2,   /* moves in y alone, before the first in earnest */
    JP_MOST_CORRECTIONS = 3  /* the same, after a move that climbed the valley's side */
};
/* Settling ends with a move this short. */
#define JP_NEAR_FLOOR 0.05
/* A correction is made only if it promises to undo this share of the climb. */
#define JP_RECOVERED_CLIMB 0.8
/* A move is accepted with this share of its promised gain, and widens the radius with this. */
#define JP_ACCEPTED_GAIN 0.1
#define JP_TRUSTED_GAIN 0.6
/* What is left after a full step, over its gain and its length; and after a damped one, over its
 * gain. */
#define JP_THIRD_ORDER 10
#define JP_DAMPED_SLACK 4
/* A spacing that a move closes by this share is tried without. */
#define JP_CLOSING_SPEED 0.4
/* A curvature below both of these, over the scale and over the noise, counts as none. */
#define JP_FLAT_CURVATURE 1e-18
#define JP_FLAT_SHARE_OF_NOISE 1e-3
/* Curvatures that are added, over the scale: to hold the atoms in place, and to hold the size of y
 * for as long as its shape has this much to gain. */
#define JP_PLACE_STIFFNESS 1e6
#define JP_SIZE_STIFFNESS 10
#define JP_SHAPED_GAIN 0.1

/* Starts with one more atom. */

/* A new atom first takes this share of the weight at hand, then a quarter as much each time, until
 * it gains this share of what is promised for it. */
#define JP_FIRST_WEIGHT 0.4
#define JP_KEPT_PROMISE 0.3
/* A pinned atom is tried at this many places, each this many times nearer to q = 0. They are close,
 * since a high power of q leaves only a narrow well. */
enum { JP_UNPINNED_PLACES = 22 };
#define JP_UNPINNED_RATIO 1.4
/* At jamming each new layer takes λ(1) down by about this ratio, and lies about this far on in u.
 * It is tried at a few multiples of that. */
#define JP_JAMMING_RATIO 3.0
#define JP_JAMMING_STRIDE 1.3
enum { JP_JAMMING_PLACES = 5 };

/* The search with a fixed number of steps. */

/* It compares minima to this relative precision, with quadrature ten times finer. */
#define JP_SEARCH_PRECISION 1e-13
#define JP_SEARCH_DEPTH 32
/* Minima closer than this are not told apart, so it counts as error. */
#define JP_SEARCH_DOUBT 3e-12
/* Past this many atoms, the pinned and unpinned families each grow from their own members. */
enum { JP_SHARED_ATOMS = 3 };
/* A child is tried if this many times its promise would make it the best. */
#define JP_HOPED_PROMISE 5
/* Where a mixture's lone atom is tried, in u: the wells of powers from 2 to about 100. */
#define JP_LONE_PLACES 0.7, 1.6, 3, 5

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
/* Nothing lies further than this beyond a crowd's last step, or shows there in a plain survey. */
#define JP_PROBE_REACH 10
/* The nearest probe to an atom, over the spacing of probes: in a plain survey, in a close one, and
 * beside a pinned atom. */
#define JP_PLAIN_PROBE 0x1p-2
#define JP_CLOSE_PROBE 0x1p-6
#define JP_PROBE_AT_PIN 0x1p-24
/* A layer needs one probe only if it is at most this many times as wide as the one before it, and
 * as the one after it. The first layer has only the second test, so that is stricter. */
#define JP_REGULAR_AFTER 1.7
#define JP_REGULAR_BEFORE 1.5
#define JP_REGULAR_FIRST 1.1
/* A crowd's last layers are wider than this, and y rises across them by more than this ratio. */
#define JP_CROWD_SPAN 1.2
#define JP_CROWD_RISE 2.2
/* Under a cap, V is smooth over a variance of this over the cap's square. */
#define JP_SMOOTH_UNDER_CAP 0.02
/* Each round halves the spacing around a minimum of V that might reach 0. */
enum { JP_CLOSING_ROUNDS = 7 };

/* The search: what a dip promises. */

/* Of two atoms, the larger can give more only if the root of their ratio is above this. */
#define JP_EVEN_NEIGHBOURS 3
/* Where y stays finite, a new last atom adds up to this share to λ, and weighs up to this many
 * times what its dip pays for in bending λ. Both are generous, so that a promise is an upper bound.
 */
#define JP_BENT_SHARE 0.3
#define JP_BENDING_WEIGHT 100
/* This far in u past its deepest point, a dip has faded into what the descent left undone. */
#define JP_FADED_DIP 7
/* The share of the law that lies at kinks, over the width of a layer. */
#define JP_SHARE_AT_KINKS 0.05
/* Beside an atom V is almost 0. Its sign is noise below this share of the layer's deepest dip, or
 * this share of what the survey ignores. */
#define JP_NOISE_OF_DIP 1e-4
#define JP_NOISE_OF_IGNORED 0.01
/* A dip with this share of its band's promise wants an atom of its own. */
#define JP_DWARFING_DIP 0.9

/* The search: where atoms hide. */

/* A stretch of q that gathers less than this share of the variance is idle. It is five times what
 * is too thin to probe. */
#define JP_IDLE_SHARE 1e-3
/* With less than this share of its even part, the descent may leave an atom anywhere on it. */
#define JP_UNFELT_SHARE 1e-7
/* Such an atom hardly moves the fields that place it, so a few rounds take it to their noise. */
enum { JP_MOST_PLACINGS = 5 };
#define JP_OVERLAP_NOISE 1e-13
/* In u. From this near its well, an atom that gains more than rounding is found by Newton's method.
 */
#define JP_WELL_STRIDE 0.04
/* An atom of this size feels a well without changing it. */
#define JP_MARKER_JUMP 1e-4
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
/* A fit's error is multiplied by these where y stays finite, as the upper edge makes the series
 * less even: at a cap, and elsewhere. */
#define JP_UNEVEN_AT_CAP 2
#define JP_UNEVEN_AT_EDGE 8
/* Fits through this many points or fewer can agree by accident, and keep this share as error. */
enum { JP_FIRST_FITS = 5 };
#define JP_FIRST_FIT_DOUBT 0.1
/* A band's promise over what it has left to gain. Over random mixtures that is at least 3 with 10
 * atoms, and 4.8 to 14 with 20. Above 25 the band is still changing shape. */
#define JP_LEAST_PROMISE 3
#define JP_USUAL_PROMISE 6.5
#define JP_SETTLED_PROMISE 25
/* So the promise alone gives the rest to within twice itself, since with few atoms it can fall
 * short; and from 10 atoms on to within that over their number, but never less than this share. */
enum { JP_TRUSTED_ATOMS = 10 };
#define JP_PROMISE_DOUBT 2.0
#define JP_LEAST_PROMISE_DOUBT 0.09
/* Fewer atoms than this can span two bands that converge apart. */
enum { JP_MIXED_BAND_ATOMS = 7 };
/* A refinement that settles within this many moves has kept the band's shape, unless its first
 * spacing is now this many times its second. */
enum { JP_EASY_MOVES = 4 };
#define JP_OPENING_GAP 1.5
/* Up to this many atoms, a rate's own ladder is cheaper than going on with the threshold's. */
enum { JP_COARSE_ATOMS = 12 };
/* A load this many errors below a rough threshold is surely below it. */
#define JP_CLEARLY_BELOW 10
/* A warm start's steps need only a few digits. */
#define JP_WARM_QUADRATURE 1e-6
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
/* One whose excess is this many times what the last refinement gained needs an atom of its own. */
#define JP_STUBBORN_DIP 100
/* Where one was deeper, the fit missed up to 0.05 of the excess. */
#define JP_DIP_YIELD 0.125

/* Resampling a band. */

/* How far its curve runs on past the outer atoms, in spacings, as optimal steps have it: before the
 * first; and after the last, in a crowd, where q = 1 acts as one more atom, and at an edge. */
#define JP_LEAD 0.05
#define JP_CROWDED_TRAIL 1.7
#define JP_OPEN_TRAIL 1.0
#define JP_CLOSED_TRAIL 0.1
/* A crowd's atoms are about evenly spaced in this power of 1 − q, and y grows as the other. */
#define JP_CROWD_PLACE_POWER 0.3
#define JP_CROWD_HEIGHT_POWER (-0.5)
/* A cap this many times the last y hardly tapers the crowd. */
#define JP_FAR_CAP 8
/* A first jump below this many times the second is part of a curve that rises from 0. */
#define JP_SMOOTH_START 1.5
/* A curve is broken at a layer this many times as wide as its neighbours, or at a jump of this
 * ratio that is also this many times the one before, in log y. A regular crowd reaches neither. */
#define JP_BREAKING_WIDTH 1.6
#define JP_LARGE_JUMP 4
#define JP_BREAKING_JUMP 2.5

/* The shape of the limit. */

/* A step's relative error, in powers of its relative rise r and over the square of the band's
 * atoms: (0.1 + 0.6 r) r² + 0.5/n². */
#define JP_STEP_DOUBT 0.1
#define JP_STEEP_STEP_DOUBT 0.6
#define JP_COARSE_BAND_DOUBT 0.5
/* A plateau this high and this wide is felt by the value, and errs by at most this many times the
 * root of what is left to gain. */
#define JP_HIGH_PLATEAU 0.5
#define JP_WIDE_PLATEAU 0.9
#define JP_PLATEAU_DOUBT 10
/* Steps bias a density by up to this many times their replicon, in units of y/(1 − q). */
#define JP_DENSITY_BIAS 7
/* In u. Between atoms this close, V is below the noise of most quadrature. */
#define JP_CLOSE_ATOMS 0.05
/* A layer whose density sags is looked into at this many places. */
enum { JP_SAG_CUTS = 7 };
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
