#include "words.h"

#include <stdlib.h>

void words_free(char **words, size_t count) {
    for (size_t i = 0; words && i < count; i++) {
        free(words[i]);
    }
    free((void *)words);
}
