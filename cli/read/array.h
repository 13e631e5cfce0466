/* A matrix of numbers or a list of words, whatever format it came from. */
#ifndef CLI_READ_ARRAY_H
#define CLI_READ_ARRAY_H

#include "problem.h"

typedef struct {
    size_t rows, columns;
    union {
        double *numbers; /* row after row; null for words */
        float *floats;
    };
    bool holds_floats; /* only where the request allows it and the file has them */
    bool from_text;
    char **words; /* one a row; from text, each spelling once, in the order that they occur */
    size_t spelling_count;
    int32_t *spelling_of_row;
    size_t *first_lines; /* of each spelling */
    size_t mapped; /* if not 0, `numbers` starts in the first page of a read-only file mapping */
} array;

/* How a file stores a number or a character. */
typedef struct {
    char kind; /* 'i', 'u' or 'f' */
    size_t size;
    bool swapped;
} element_type;

bool element_type_known(element_type type);

/* How the array itself holds a number. */
static inline element_type array_type(const array *values) {
    return (element_type){'f', values->holds_floats ? sizeof(float) : sizeof(double), false};
}

static inline bool array_takes_as_stored(const array *values, element_type type) {
    return type.kind == 'f' && type.size == array_type(values).size && !type.swapped;
}

/* How many threads should share a pass over so many bytes, given a limit or 0 for every core. */
int reading_threads(int limit, size_t bytes);

/* Resizes a block of any type. It is left as it was if there is no memory. */
#define GROW(pointer, count) grow_block(&(pointer), count, sizeof *(pointer))
bool grow_block(void *place, size_t count, size_t size);

/* Both take the shape from `out`. Numbers are left unset, and words null. */
bool array_allocate_numbers(array *out, const report *to);
bool array_allocate_words(array *out, const report *to);
void array_free(array *values);

/* Converts `count` stored numbers, writing them `stride` apart. */
void decode_numbers(element_type type, const void *raw, size_t count, double *out, size_t stride);

/* Fills columns from `first` on, given `count` of them stored one after another. */
void array_store_columns(array *out, element_type type, const void *raw, size_t first,
                         size_t count);

/* A new UTF-8 string from `count` code units that lie `stride` units apart. It ends at a zero. */
char *decode_word(element_type unit, const void *raw, size_t count, size_t stride);

bool array_transpose(array *values, const report *to);

/* For doubles: closes the gaps in place. `kept` lists the columns that stay, in order. */
void array_keep_columns(array *cells, const size_t *kept, size_t count);

/* For words from text: whether no other row is spelled like this one. */
bool array_is_lone_word(const array *list, size_t row);

#endif
