/* CSV, TSV and whitespace text. */
#include "../arrays.h"
#include "../formats.h"
#include "table.h"

#include <iconv.h>
#include <math.h>
#include <string.h>

enum { FIRST_LINE_SEEN = 64 };

static void decode_utf16(data_file *file) {
    size_t left = file->size, room = file->size / 2 * 3;
    char *in = (char *)file->bytes, *text = file_take_large(file, (double)(room + FILE_PADDING)),
         *out = text;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    bool is_open = (intptr_t)decoder != -1;
    bool done = is_open && iconv(decoder, &in, &left, &out, &room) != (size_t)-1;
    if (is_open) {
        (void)iconv_close(decoder);
    }
    if (!done) {
        REFUSE(file, "its UTF-16 text is truncated or damaged; save it as UTF-8");
    }
    file_replace_bytes(file, text, (size_t)(out - text));
}

static void replace_returns(data_file *file) {
    char *text = file_take_large(file, (double)(file->size + FILE_PADDING));
    size_t size = 0;
    for (const char *at = file->bytes; at < file->bytes + file->size; at++) {
        text[size] = (char)(*at == '\r' ? '\n' : *at);
        size += *at != '\r' || at[1] != '\n';
    }
    file_replace_bytes(file, text, size);
}

/* Leaves UTF-8 with line feeds. */
static void decode(data_file *file) {
    if (!memcmp(file->bytes, "\xff\xfe", 2) || !memcmp(file->bytes, "\xfe\xff", 2)) {
        decode_utf16(file);
    }
    size_t seen = file->size < FIRST_LINE_SEEN ? file->size : FIRST_LINE_SEEN;
    const char *zero = memchr(file->bytes, '\0', seen);
    if (zero &&
        (zero - file->bytes < 4 || !memchr(file->bytes, '\n', (size_t)(zero - file->bytes)))) {
        REFUSE(file, "this is not text in UTF-8 or marked UTF-16, nor a known binary format; "
                     "save it as CSV, xlsx, NPZ, MAT or HDF5");
    }
    const char *end = file->bytes + strcspn(file->bytes, "\r\n");
    if (*end == '\r' && end[strspn(end, "\r")] != '\n') {
        replace_returns(file);
    }
}

/* Spreadsheets pad a table with rows of bare separators. */
static void trim_end(text_table *table) {
    const char *start = table->first.at, *end = table->reader.end;
    const char *last = end;
    while (last > start && strchr(",;\t \r\n\x1a", last[-1])) {
        last--;
    }
    table->reader.end = next_line(last, end);
}

/* Only text that ends inside a repeated word can be told from a whole file. */
static void check_last_word(const text_table *table) {
    size_t column = table->width - 1;
    if (!table->columns[column].is_text || table->reader.end[-1] == '\n' || table->rows < 2) {
        return;
    }
    const char *last = word_at(table, table->rows - 1, column), *whole = NULL;
    size_t length = strlen(last), longer = 0, same = 0;
    for (size_t row = 1; row < table->rows; row++) {
        const char *word = word_at(table, row, column);
        bool starts_so = strncmp(word, last, length) == 0;
        same += starts_so && !word[length];
        whole = !whole && starts_so && word[length] ? word : whole;
        longer += word == whole;
    }
    if (same == 1 && longer > 1 && length) {
        REFUSE(table->file,
               "the file looks truncated: it ends with '%.40s' and no line break; copy it again, "
               "or end the line",
               last);
    }
}

static void read_record(void *argument) {
    record_reader *reader = argument;
    reader->count = next_record(reader) ? reader->count : 0;
}

/* Leaves the reader with the comment's fields, if they could be the header. */
static bool read_comment(text_table *table) {
    record_reader *reader = &table->reader;
    const char *at = table->comment.at, *end = reader->end;
    if (!at) {
        return false;
    }
    reader->next = (place){at + strspn(at, "#"), table->comment.line};
    reader->end = next_line(at, end);
    /* A comment may well have a quote that is never closed. */
    bool fits = jp_attempt(&table->file->scope, read_record, reader) == JAMPA_OK &&
                reader->count >= table->width && record_extent(reader) <= table->width &&
                record_extent(reader) + 1 >= table->width;
    for (size_t j = 0; fits && j < table->width; j++) {
        fits = is_word(reader->fields[j]) || reader->fields[j].start == reader->fields[j].end;
    }
    reader->end = end;
    return fits;
}

/* Settles the source's kind and `first_row`, and leaves the reader with the names, if any. */
static void settle_kind(text_table *table) {
    data_file *file = table->file;
    header_choice choice = file->settings.header;
    jampa_source_kind *kind = &file->source.kind;
    table->reader.next = table->first;
    read_record(&table->reader);
    *kind = choice == HEADER_NO                            ? JAMPA_SOURCE_BARE_TABLE
            : choice == HEADER_YES || table->has_row_names ? JAMPA_SOURCE_TABLE
                                                           : judge_first_record(table);
    table->first_row = *kind == JAMPA_SOURCE_TABLE || choice == HEADER_NO;
    /* R's row names are never fractions, so some other name is missing. */
    for (size_t row = 1; table->has_row_names && !table->columns->is_text && row < table->rows;
         row++) {
        if (*number_at(table, row, 0) > floor(*number_at(table, row, 0))) {
            REFUSE(
                file,
                "the header on line %zu has %zu names for %zu columns; add the one that is missing",
                table->first.line, table->width - 1, table->width);
        }
    }
    if (table->rows == table->first_row) {
        REFUSE(file, "there is a header, and no data rows");
    } else if (table->first_row) {
        return;
    }
    if (!store_record(table, 0)) {
        REFUSE(file, "line %zu may be the header or a row; give --header yes or no",
               table->first.line);
    }
    if (read_comment(table)) {
        *kind = JAMPA_SOURCE_TABLE;
    } else {
        table->reader.next = table->first;
        read_record(&table->reader);
    }
}

static bool is_blank_column(const text_table *table, size_t column) {
    bool is_blank = !*table->file->source.arrays[column].name;
    for (size_t row = table->first_row; is_blank && row < table->rows; row++) {
        is_blank = table->columns[column].is_text ? !*word_at(table, row, column)
                                                  : isnan(*number_at(table, row, column));
    }
    return is_blank;
}

static void list_columns(text_table *table) {
    data_file *file = table->file;
    file->source.is_finite = !table->has_gap;
    for (size_t j = 0; j < table->width; j++) {
        const text_column *own = &table->columns[j];
        bool has_name = file->source.kind != JAMPA_SOURCE_BARE_TABLE && j >= table->has_row_names;
        jampa_array *array = file_add_array(
            file, has_name ? field_text(file, table->reader.fields[j - table->has_row_names]) : "");
        array_add_axis(array, table->rows - table->first_row);
        array->strides[0] = (ptrdiff_t)(own->is_text ? table->word_count : table->number_count);
        if (own->is_text) {
            word_list_give(&own->words, index_at(table, table->first_row, j), array);
        } else {
            array->values = number_at(table, table->first_row, j);
        }
    }
    /* Separators at the ends of the lines make no column. */
    while (file->source.count > 1 && is_blank_column(table, file->source.count - 1)) {
        file->source.count--;
    }
}

static size_t line_of(const jampa_source *source, size_t row) {
    const text_table *table = ((const data_file *)source)->handle;
    const line_mark *mark = table->marks + table->mark_count - 1;
    row += table->first_row;
    while (mark->row > row) {
        mark--;
    }
    return mark->line + row - mark->row;
}

static const char *remark(const text_table *table) {
    jp_line line = {""};
    if (table->title_lines) {
        jp_append(&line, ", ", "the title above line %zu", table->first.line);
    }
    if (table->reader.comments) {
        jp_append(&line, ", ", "%zu of its lines (comments)", table->reader.comments);
    }
    return *line.text ? JP_TEXT(table->file, "%s", line.text) : NULL;
}

static void open_text(data_file *file) {
    decode(file);
    size_t mark = strncmp(file->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    text_table *table = file->handle = JP_TAKE(file, 1, text_table);
    *table = (text_table){file,
                          {file, file->bytes + file->size, .separator = file->settings.separator},
                          .first = {file->bytes + mark, 1}};
    trim_end(table);
    find_outline(table);
    survey_columns(table, false);
    if (table->is_in_doubt || !read_rows(table)) {
        survey_columns(table, true);
        if (!read_rows(table)) {
            REFUSE(file, "the file changed while it was read");
        }
    }
    file->source.remark = remark(table);
    file->source.line_of = line_of;
    file->source.is_expendable = true;
    settle_kind(table);
    check_last_word(table);
    list_columns(table);
}

const file_format text_format = {.open = open_text};
