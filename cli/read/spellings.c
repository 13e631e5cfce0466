#include "spellings.h"

#include "array.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 }; /* roomy, so that a few classes seldom collide */

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static size_t hash_of(const unsigned char *bytes, size_t size) {
    uint64_t hash = size;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--) {
        word = word << 8 | *bytes++;
    }
    return (size_t)(mix(hash, word) * 0x9e3779b97f4a7c15 >> 32);
}

/* Labels are short, and a call to memcmp costs more than comparing them. */
static inline bool are_same(const char *a, const char *b, size_t size) {
    size_t i = 0;
    while (i < size && a[i] == b[i]) {
        i++;
    }
    return i == size;
}

/* The slot that holds these bytes, or the empty one where they belong. */
static inline int32_t *find_slot(const spellings *seen, const void *bytes, size_t size) {
    for (size_t at = hash_of(bytes, size);; at++) {
        int32_t *slot = &seen->slots[at & (2 * seen->capacity - 1)];
        if (*slot == 0 ||
            (seen->sizes[*slot - 1] == size && are_same(seen->texts[*slot - 1], bytes, size))) {
            return slot;
        }
    }
}

static bool make_room(spellings *seen) {
    size_t capacity = seen->capacity ? 2 * seen->capacity : FIRST_CAPACITY;
    bool grown = capacity < INT32_MAX && GROW(seen->texts, capacity) && GROW(seen->sizes, capacity);
    int32_t *slots = grown ? calloc(2 * capacity, sizeof *slots) : NULL;
    if (!slots) {
        return false;
    }
    free(seen->slots);
    seen->slots = slots;
    seen->capacity = capacity;
    for (size_t i = 0; i < seen->count; i++) {
        *find_slot(seen, seen->texts[i], seen->sizes[i]) = (int32_t)i + 1;
    }
    return true;
}

int32_t spellings_add(spellings *seen, const void *bytes, size_t size) {
    if (seen->count == seen->capacity && !make_room(seen)) {
        return NO_SPELLING;
    }
    int32_t *slot = find_slot(seen, bytes, size);
    if (*slot == 0) {
        char *copy = calloc(size + 1, 1);
        if (!copy) {
            return NO_SPELLING;
        }
        seen->texts[seen->count] = memcpy(copy, bytes, size);
        seen->sizes[seen->count++] = size;
        *slot = (int32_t)seen->count;
    }
    return *slot - 1;
}

void spellings_free(spellings *seen) {
    words_free(seen->texts, seen->count);
    free(seen->sizes);
    free(seen->slots);
    *seen = (spellings){0};
}
