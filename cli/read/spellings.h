/* The distinct values in a long list, numbered in the order that they first occur.
 *
 * hsearch is not used because it cannot grow, nor tsearch because it is several times slower. */
#ifndef CLI_READ_SPELLINGS_H
#define CLI_READ_SPELLINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start it as {0}. */
typedef struct {
    size_t count, capacity;
    char **texts; /* copies, each followed by a zero */
    size_t *sizes;
    int32_t *slots; /* a hash table of numbers from 1, at most half full */
} spellings;

enum { NO_SPELLING = -1 };

/* The number of these bytes, which are added if new. NO_SPELLING if there is no memory. */
int32_t spellings_add(spellings *seen, const void *bytes, size_t size);
void spellings_free(spellings *seen);

#endif
