/* The words of an array of text. Start a list as {0}. */
#ifndef CLI_READ_WORD_LIST_H
#define CLI_READ_WORD_LIST_H

#include "file.h"

typedef struct {
    size_t count, capacity;
    const char **words;
    int32_t *slots; /* a hash table of the first words, numbered from 1 */
    size_t slot_count;
    char *room; /* for their text */
    size_t room_left, last_room;
} word_list;

/* The word's index. A word that is known keeps its index, until there
 * are so many that they are plainly names and not categories. */
int32_t word_list_add(data_file *file, word_list *list, const char *text, size_t length);

/* Makes an array text, from a matrix of code units of 1, 2 or 4 bytes with a word in each row. */
void words_from_units(data_file *file, const void *units, size_t size, size_t rows, size_t length,
                      bool by_columns, jampa_array *array);

/* Makes an array text, with these words and an index for each element. */
void word_list_give(const word_list *list, const int32_t *indices, jampa_array *array);

#endif
