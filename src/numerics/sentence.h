/* Text that is built up bit by bit in a fixed buffer, and cut short if that is full. */
#ifndef JP_SENTENCE_H
#define JP_SENTENCE_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *text;
    size_t size, used;
} jp_sentence;

static inline jp_sentence jp_sentence_in(char *text, size_t size) {
    text[0] = '\0';
    return (jp_sentence){text, size, 0};
}

__attribute__((format(printf, 2, 3))) static inline void jp_say(jp_sentence *sentence,
                                                                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence->text + sentence->used, sentence->size - sentence->used, format,
                    arguments);
    va_end(arguments);
    sentence->used += strlen(sentence->text + sentence->used);
}

#endif
