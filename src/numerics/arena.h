/* Scratch memory that is handed out in order and given back all at once. */
#ifndef JP_ARENA_H
#define JP_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *memory;
    size_t size, used;
    bool ran_out;
} jp_arena;

/* Room for `bytes` on a cache line of its own, or null when the arena is full. */
static inline void *jp_arena_take(jp_arena *arena, size_t bytes) {
    size_t rounded = (bytes + 63) & ~(size_t)63;
    if (rounded > arena->size - arena->used) {
        arena->ran_out = true;
        return NULL;
    }
    arena->used += rounded;
    return arena->memory + arena->used - rounded;
}

static inline double *jp_arena_doubles(jp_arena *arena, size_t count) {
    return jp_arena_take(arena, count * sizeof(double));
}

#endif
