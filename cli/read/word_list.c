#include "word_list.h"

#include <string.h>
#include <utf8proc.h>

enum {
    FIRST_CAPACITY = 8,
    MOST_HASHED = 1 << 14,
    SLOTS_A_WORD = 4,
    SMALL_ROOM = 1 << 15,
    LARGE_ROOM = 4000000
};

/* Labels are short, and a call to memcmp costs more than comparing them. */
static inline int32_t *find_slot(const word_list *list, const char *text, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) {
        hash = hash * 33 + (unsigned char)text[i];
    }
    for (size_t at = hash * 0x9e3779b97f4a7c15 >> 32;; at++) {
        int32_t *slot = &list->slots[at & (list->slot_count - 1)];
        const char *word = *slot ? list->words[*slot - 1] : NULL;
        size_t same = 0;
        while (word && same < length && word[same] && word[same] == text[same]) {
            same++;
        }
        if (!word || (same == length && !word[same])) {
            return slot;
        }
    }
}

static void make_room(data_file *file, word_list *list) {
    list->capacity =
        list->capacity ? (list->capacity == MOST_HASHED ? 16 : 2) * list->capacity : FIRST_CAPACITY;
    if (list->capacity > INT32_MAX) {
        jp_run_out(&file->scope);
    }
    const char **words = file_take_large(file, (double)list->capacity * sizeof *words);
    for (size_t i = 0; i < list->count; i++) {
        words[i] = list->words[i];
    }
    list->words = words;
    list->slot_count = list->capacity > MOST_HASHED ? 0 : SLOTS_A_WORD * list->capacity;
    list->slots = JP_TAKE(file, list->slot_count, int32_t);
    for (size_t i = 0; list->slot_count && i < list->count; i++) {
        *find_slot(list, words[i], strlen(words[i])) = (int32_t)i + 1;
    }
}

int32_t word_list_add(data_file *file, word_list *list, const char *text, size_t length) {
    if (list->count == list->capacity) {
        make_room(file, list);
    }
    int32_t *slot = list->slot_count ? find_slot(list, text, length) : &(int32_t){0};
    if (*slot) {
        return *slot - 1;
    }
    if (length >= list->room_left) {
        list->last_room = list->last_room < SMALL_ROOM ? 2 * list->last_room + 64 : LARGE_ROOM;
        list->room_left = length + list->last_room;
        list->room = file_take_large(file, (double)list->room_left);
    }
    memcpy(list->room, text, length);
    list->room[length] = '\0';
    list->words[list->count++] = list->room;
    list->room += length + 1;
    list->room_left -= length + 1;
    return (*slot = (int32_t)list->count) - 1;
}

static uint32_t unit_at(const char *units, size_t size, size_t index) {
    return (uint32_t)stored_integer(units + index * size, size, IS_LITTLE_ENDIAN);
}

/* Returns the length in UTF-8 of up to `count` code units that lie `stride` units apart. */
static size_t encode(const void *units, size_t size, size_t count, size_t stride,
                     utf8proc_uint8_t *word) {
    size_t length = 0;
    for (size_t i = 0, code; i < count && (code = unit_at(units, size, i * stride)); i++) {
        if (size == 2 && code >> 10 == 0xd800 >> 10 && i + 1 < count) { /* a UTF-16 pair */
            code = 0x10000 + ((code & 1023) << 10) + (unit_at(units, size, ++i * stride) & 1023);
        }
        word[length] = (utf8proc_uint8_t)code;
        length +=
            size == 1 ? 1 : (size_t)utf8proc_encode_char((utf8proc_int32_t)code, word + length);
    }
    return length;
}

void words_from_units(data_file *file, const void *units, size_t size, size_t rows, size_t length,
                      bool by_columns, jampa_array *array) {
    word_list all = {0};
    int32_t *indices = JP_TAKE(file, rows, int32_t);
    utf8proc_uint8_t *word = JP_TAKE(file, 4 * length + 1, utf8proc_uint8_t);
    for (size_t i = 0; i < rows; i++) {
        const char *first = (const char *)units + i * size * (by_columns ? 1 : length);
        size_t used = encode(first, size, length, by_columns ? rows : 1, word);
        indices[i] = word_list_add(file, &all, (const char *)word, used);
    }
    word_list_give(&all, indices, array);
}

void word_list_give(const word_list *list, const int32_t *indices, jampa_array *array) {
    array->is_text = true;
    array->type = JAMPA_TYPE_INT32;
    array->values = indices;
    array->words = list->words;
    array->word_count = list->count;
}
