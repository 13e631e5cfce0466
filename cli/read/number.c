/* A number with at most 19 digits is m × 5^e × 2^e with m below 2^64. For |e| up to 27, 5^|e| is
 * below 2^63, so integer arithmetic gives its leading bits exactly. The rest go to strtod. */
#include "number.h"

#include <endian.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 19,
    EXACT_FIVES = 27,
    EXACT_TENS = 22,       /* 10^22 is the last power of ten that a double holds */
    LONGEST_NUMBER = 1100, /* a double written out in full has at most 1,077 characters */
    HUGE_EXPONENT = 100000
};

__extension__ typedef unsigned __int128 uint128;

// clang-format off
static const uint64_t FIVES[EXACT_FIVES + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
    19073486328125, 95367431640625, 476837158203125, 2384185791015625, 11920928955078125,
    59604644775390625, 298023223876953125, 1490116119384765625, 7450580596923828125};
static const double TENS[EXACT_TENS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
// clang-format on

static bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* With no branch, since signs come at random. '+' and '-' differ in one bit after subtracting. */
static bool is_sign(char c) {
    return ((c - '+') & ~2) == 0;
}

static double power_of_two(long exponent) {
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Both append a run of digits to `digits`, which may wrap around. A whole part is short. */
static inline const char *scan_whole(const char *at, uint64_t *digits) {
    for (; is_digit(*at); at++) {
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    }
    return at;
}

/* Up to eight at a time, with no branch on how many. */
static inline const char *scan_fraction(const char *at, uint64_t *digits) {
    const uint64_t ones = 0x0101010101010101;
    for (int count = 8; count == 8; at += count) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ ('0' * ones);
        uint64_t others = (word | (word + 6 * ones)) & (0xf0 * ones);
        count = others ? __builtin_ctzll(others) / 8 : 8;
        word = word << (32 - 4 * count) << (32 - 4 * count); /* a shift by 64 is undefined */
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
        word = (word * 10000 + (word >> 32)) & 0xffffffff;
        *digits = *digits * (FIVES[count] << count) + word;
    }
    return at;
}

static const char *scan_exponent(const char *start, long *exponent) {
    if ((*start | 0x20) != 'e') {
        return start;
    }
    const char *at = start + 1 + is_sign(start[1]);
    if (!is_digit(*at)) {
        return start;
    }
    long size = 0;
    for (; is_digit(*at); at++) {
        size = size < HUGE_EXPONENT ? size * 10 + (*at - '0') : size;
    }
    *exponent += start[1] == '-' ? -size : size;
    return at;
}

static double scale_exactly(uint64_t digits, long exponent) {
    if (digits >> 53 == 0 && labs(exponent) <= EXACT_TENS) {
        double whole = (double)(int64_t)digits;
        return exponent < 0 ? whole / TENS[-exponent] : whole * TENS[exponent];
    }
    if (exponent >= 0 || digits == 0) {
        return (double)((uint128)digits * FIVES[labs(exponent)]) * power_of_two(exponent);
    }
    /* The quotient has 62 or 63 bits. A remainder sets its last bit, which settles a tie. */
    uint64_t divisor = FIVES[-exponent];
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    uint128 dividend = (uint128)digits << (shift > 0 ? shift : 0);
    divisor <<= shift > 0 ? 0 : -shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (uint64_t)dividend != quotient * divisor;
    return (double)(int64_t)quotient * power_of_two(exponent - shift);
}

__attribute__((noinline)) static bool convert_slowly(const char *start, size_t length, char mark,
                                                     double *value) {
    char copy[LONGEST_NUMBER];
    if (length >= sizeof copy) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        copy[i] = (char)(start[i] == mark ? '.' : start[i]);
    }
    copy[length] = '\0';
    *value = strtod(copy, NULL);
    return isfinite(*value);
}

static long leading_zeros(const char *at, char mark) {
    long zeros = 0;
    for (; *at == '0' || *at == mark; at++) {
        zeros += *at == '0';
    }
    return zeros;
}

const char *scan_number(const char *text, char mark, double *value) {
    const char *start = text + is_sign(*text);
    uint64_t digits = 0;
    const char *at = scan_whole(start, &digits);
    long count = at - start;
    long exponent = 0;
    if (*at == mark) {
        const char *fraction = at + 1;
        at = scan_fraction(fraction, &digits);
        exponent = fraction - at;
        count -= exponent;
    }
    if (count == 0) {
        return NULL;
    }
    at = scan_exponent(at, &exponent);
    if (labs(exponent) > EXACT_FIVES ||
        (count > EXACT_DIGITS && count - leading_zeros(start, mark) > EXACT_DIGITS)) {
        return convert_slowly(text, (size_t)(at - text), mark, value) ? at : NULL;
    }
    static const double signs[] = {1, -1}; /* a conditional would be a branch */
    *value = scale_exactly(digits, exponent) * signs[*text == '-'];
    return at;
}

bool parse_number(const char *text, char mark, double *value) {
    char padded[LONGEST_NUMBER + NUMBER_PADDING];
    size_t length = strnlen(text, LONGEST_NUMBER);
    if (length == LONGEST_NUMBER) {
        return false;
    }
    memcpy(padded, text, length);
    memset(padded + length, 0, NUMBER_PADDING);
    return scan_number(padded, mark, value) == padded + length;
}
