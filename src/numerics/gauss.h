/* The standard normal law, right to a few units in the last place in both tails. */
#ifndef JP_GAUSS_H
#define JP_GAUSS_H

#define JP_LOG_SQRT_2PI 0.91893853320467274178
#define JP_INV_SQRT_2PI 0.39894228040143267794

double jp_normal_pdf(double x);
double jp_normal_cdf(double x);
double jp_log_normal_cdf(double x);

/* The Mills ratio Φ(−x)/φ(x), which is about 1/x for large x and overflows below −37.6. */
double jp_mills(double x);

/* φ(x)/Φ(−x), the mean of a normal variable that exceeds x. Never overflows. */
double jp_normal_hazard(double x);

/* Fills moments[m] = E[(z − x)^m | z > x] for m = 0…order, at most JP_MAX_EXCESS_ORDER. Times
 * Φ(−x) they are the partial moments ⟨(z − x)₊^m⟩. */
enum { JP_MAX_EXCESS_ORDER = 4 };
void jp_excess_moments(double x, int order, double *moments);

/* log(exp(a) + exp(b)); either may be −∞. */
double jp_log_add(double a, double b);

/* log(1 − exp(a)) for a ≤ 0. */
double jp_log_complement(double a);

#endif
