/* Numbers as text, for the command and for Python. */
#ifndef CLI_NUMERAL_H
#define CLI_NUMERAL_H

typedef struct {
    char text[32];
} numeral;

/* The significant digits, 15 to 17, that read back as the same double. */
int round_trip_digits(double value);
numeral exact_numeral(double value);

/* The same with a true minus sign, for plots. */
numeral typeset_numeral(double value);

/* The most digits that every number within `error` of `value` rounds to, or "~" and two digits if
 * fewer are sure. */
numeral sure_numeral(double value, double error);

/* Down to the last place that is at least a standard error, or "~" and two digits if that leaves
 * fewer. Such an error has no edge, so a rounding boundary within it costs no digit. */
numeral sampled_numeral(double value, double std_error);

/* Two digits, rounded up. */
numeral error_numeral(double error);

#endif
