/* The chance that a ball meets its constraint, given the centre of a state.
 *
 * In units of their spread within the state, the ball's centre has the field a + z₀, and its D axes
 * have fields of length ρ = |m + z|, for standard normal z. The constraint is a + z₀ > R ρ. */
#ifndef JP_BALL_CHANCE_H
#define JP_BALL_CHANCE_H

enum { JP_DEBYE_DEGREE = 36, JP_BESSEL_TERMS = 64 };

typedef struct {
    double order, radius; /* D/2 and R */
    double log_gamma;     /* of the order + 1 */
    double debye[JP_DEBYE_DEGREE + 1], term_ratio[JP_BESSEL_TERMS];
    double peak; /* of the last integrand, where the search for the next one starts */
} jp_ball_fields;

jp_ball_fields jp_ball_fields_of(double dimension, double radius);

typedef struct {
    double cost;  /* minus the logarithm of the chance */
    double force; /* the square of its gradient in a and m */
} jp_ball_chance;

/* `m` is that vector's length. The relative error is about exp(−depth). */
jp_ball_chance jp_ball_chance_at(jp_ball_fields *fields, double a, double m, double depth);

#endif
