#include "dataset/input.h"

#include "dataset/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void close_source(void *thing) {
    jampa_source *source = thing;
    if (source->close) {
        source->close(source);
    }
}

static void list_entries(jp_job *job, jp_input *input) {
    const jampa_source *source = input->source;
    input->count = source->count;
    input->entries = JP_TAKE(job, source->count, jp_entry);
    for (size_t i = 0; i < source->count; i++) {
        jampa_array *array = &source->arrays[i];
        bool has_name = array->name && source->kind != JAMPA_SOURCE_BARE_TABLE;
        char *name = jp_clean_word(job, has_name ? array->name : "");
        const char *base = jp_is_table(input) ? name : jp_base_name(name);
        input->entries[i] = (jp_entry){array, name, jp_heading_of(base), jampa_label_rank(base)};
        if (jp_is_table(input) &&
            (array->rank != 1 || array->shape[0] != source->arrays->shape[0])) {
            JP_REFUSE(job, "column '%s' is not as long as the first", name);
        }
        input->rows = array->shape[0];
    }
}

jp_input *jp_input_open(jp_job *job, const char *name, bool is_list) {
    jp_input **link = &job->main;
    for (; *link; link = &(*link)->next) {
        if (strcmp((*link)->key, name) == 0) {
            return *link;
        }
    }
    jampa_source *source = NULL;
    job->loader.is_main = !job->main;
    job->loader.is_list = is_list;
    jp_pass_on(&job->scope, job->loader.open(&job->loader, name, &source, job->scope.call));
    if (!source) {
        return NULL;
    }
    (void)JP_HOLD(job, source, close_source);
    jp_input *input = *link = JP_TAKE(job, 1, jp_input);
    *input = (jp_input){.source = source, .key = JP_TEXT(job, "%s", name)};
    job->scope.subject = job->main->source->name;
    if (source->remark) {
        jp_append(&job->left_out, ", ", "%s%s%s", source->remark, input == job->main ? "" : " of ",
                  input == job->main ? "" : jp_input_name(input));
    }
    if (!source->count) {
        JP_REFUSE(job, "%s is empty", jp_input_name(input));
    }
    list_entries(job, input);
    return input;
}

void jp_input_open_main(jp_job *job) {
    if (!jp_input_open(job, job->name, false)) {
        JP_REFUSE(job, "%s: No such file or directory", job->name);
    }
}

void jp_settle_header(jp_job *job, jp_input *input, bool is_header) {
    if (!jp_is_doubtful(input)) {
        return;
    }
    input->source->kind = is_header ? JAMPA_SOURCE_TABLE : JAMPA_SOURCE_BARE_TABLE;
    input->header_rows = is_header;
    input->rows -= is_header;
    for (size_t i = 0; i < input->count; i++) {
        jampa_array *array = input->entries[i].array;
        if (is_header) {
            array->values = (const char *)array->values + jp_column_along(array, 0).step;
            array->shape[0]--;
        } else {
            input->entries[i].name[0] = '\0';
            input->entries[i].label_rank = 0;
        }
    }
    if (is_header) {
        jp_append(&job->remarks, "; ", "the first line of %s is its header", jp_input_name(input));
    }
}

const jampa_array *jp_input_load(jp_job *job, const jp_input *input, size_t index) {
    jp_entry *entry = &input->entries[index];
    jampa_source *source = input->source;
    if (!entry->is_loaded && !entry->array->fault && source->load) {
        jp_pass_on(&job->scope, source->load(source, index, job->scope.call));
    }
    entry->is_loaded = true;
    const char *fault = entry->array->fault;
    if (fault || jp_element_count(entry->array) == 0) {
        JP_REFUSE(job, "%s '%s' %s", jp_is_table(input) ? "column" : "array",
                  jp_entry_name(job, input, index), fault ? fault : "is empty");
    }
    return entry->array;
}

size_t jp_column_by_place(const char *name, size_t count) {
    static const char word[] = "column ";
    const char *digits = name + (strncmp(name, word, strlen(word)) == 0 ? strlen(word) : 0);
    size_t number = strcmp(name, "first") == 0             ? 1
                    : strcmp(name, "last") == 0            ? count
                    : digits[strspn(digits, "0123456789")] ? 0
                                                           : strtoull(digits, NULL, 10);
    return number >= 1 && number <= count ? number - 1 : JP_NONE;
}

/* How well a name fits: exactly, but for case, or as the end of a path. */
static size_t likeness(const jp_input *input, const char *own, const char *name) {
    if (jp_is_table(input)) {
        /* A doubtful header's numbers could as well count the columns. */
        bool counts = jp_is_doubtful(input) && !isnan(jp_word_number(own));
        return !*own || counts || strcasecmp(own, name) != 0 ? 0 : 1 + (strcmp(own, name) == 0);
    }
    size_t length = strlen(own), wanted = strlen(name);
    const char *tail = own + (length > wanted ? length - wanted : 0);
    bool fits = tail == own || tail[-1] == '/' || tail[-1] == '.';
    for (size_t i = 0; fits && i <= wanted; i++) { /* MATLAB's users write a.b for a/b */
        fits = strncasecmp(tail + i, name + i, 1) == 0 || (tail[i] == '/' && name[i] == '.');
    }
    return fits ? 1 + 2 * (tail == own) + (strcmp(tail, name) == 0) : 0;
}

void jp_nominate(jp_job *job, const jp_input *input, size_t index, size_t claim,
                 jp_candidates *found) {
    if (claim > found->claim) {
        *found = (jp_candidates){claim, .by_place = found->by_place};
    }
    if (claim > 0 && claim == found->claim) {
        found->last = index;
        jp_names_add(&found->names, found->by_place ? JP_TEXT(job, "column %zu", index + 1)
                                                    : jp_entry_name(job, input, index));
    }
}

size_t jp_input_find(jp_job *job, jp_input *input, const char *name) {
    const char *clean = jp_clean_word(job, name + (!jp_is_table(input) && *name == '/'));
    jp_candidates found = {.by_place = jp_is_table(input)};
    for (size_t i = 0; i < input->count; i++) {
        jp_nominate(job, input, i, likeness(input, input->entries[i].name, clean), &found);
    }
    if (found.names.count > 1) {
        JP_REFUSE(job, "'%s' could be any of %s; name one so", clean,
                  jp_names_text(job, &found.names));
    }
    if (found.names.count == 1) {
        jp_settle_header(job, input, true);
        return found.last;
    }
    /* In Python a number is a name, since places count from 0 there. */
    bool has_places = jp_is_table(input) && !(job->loader.keywords && *clean <= '9');
    return has_places ? jp_column_by_place(clean, input->count) : JP_NONE;
}

static size_t find_column(jp_job *job, jp_input *input, size_t count, const char *name) {
    return input ? jp_input_find(job, input, name) : jp_column_by_place(name, count);
}

/* An item is one column, or two with a colon between them. */
static void find_range(jp_job *job, jp_input *input, size_t count, const char *item,
                       size_t ends[2]) {
    ends[0] = ends[1] = find_column(job, input, count, item);
    const char *colon = strchr(item, ':');
    if (ends[0] == JP_NONE && colon) {
        ends[0] = find_column(job, input, count, JP_TEXT(job, "%.*s", (int)(colon - item), item));
        ends[1] = find_column(job, input, count, colon + 1);
    }
}

jp_choice jp_choose_columns(jp_job *job, jp_input *input, size_t count, const char *list) {
    jp_choice choice = {0, JP_TAKE(job, count, size_t), JP_TAKE(job, count, bool), NULL};
    size_t *rank = JP_TAKE(job, count, size_t); /* in the choice, from 1 */
    char *alone[] = {(char *)list, NULL};       /* a name may hold a comma */
    char **items =
        find_column(job, input, count, list) != JP_NONE ? alone : jp_split_list(job, list);
    for (; *items; items++) {
        /* A long list is mostly in the table's order, and searching for each name would be slow. */
        size_t next = choice.count ? choice.places[choice.count - 1] + 1 : count;
        size_t ends[] = {next, next};
        bool follows = input && next < count && **items && !jp_is_doubtful(input) &&
                       strcmp(input->entries[next].name, *items) == 0;
        if (!follows) {
            find_range(job, input, count, *items, ends);
        }
        if (ends[1] == JP_NONE || ends[0] > ends[1]) {
            choice.unknown = *items;
            break;
        }
        for (size_t place = ends[0]; place <= ends[1]; place++) {
            if (!rank[place]) {
                choice.places[choice.count] = place;
                rank[place] = ++choice.count;
            }
            choice.is_named[rank[place] - 1] |= place == ends[0] || place == ends[1];
        }
    }
    return choice;
}

const char *jp_entry_name(jp_job *job, const jp_input *input, size_t index) {
    enum { LONGEST_SHOWN = 100 };
    const char *name = input->entries[index].name;
    bool is_plain = *name && strlen(name) <= LONGEST_SHOWN && !strpbrk(name, "\n\r\t");
    return is_plain || !jp_is_table(input) ? name : JP_TEXT(job, "column %zu", index + 1);
}

const char *jp_entry_title(jp_job *job, const jp_input *input, size_t index) {
    const char *name = jp_entry_name(job, input, index);
    return input == job->main  ? JP_TEXT(job, "'%s'", name)
           : input->count == 1 ? jp_input_name(input)
                               : JP_TEXT(job, "'%s' in %s", name, jp_input_name(input));
}

const char *jp_entry_word(jp_job *job, const jp_input *input, size_t index) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.0123456789";
    const char *name = input->entries[index].name;
    if (*name && !name[strspn(name, safe)]) {
        return name;
    }
    const char *number = JP_TEXT(job, "%zu", index + 1);
    bool is_taken = job->loader.keywords;
    for (size_t i = 0; input->source->kind == JAMPA_SOURCE_TABLE && i < input->count; i++) {
        is_taken |= strcmp(input->entries[i].name, number) == 0;
    }
    return !is_taken ? number
                     : JP_TEXT(job, job->loader.keywords ? "column %s" : "'column %s'", number);
}

const char *jp_entry_names(jp_job *job, const jp_input *input) {
    jp_names names = {0};
    for (size_t i = 0; i < input->count; i++) {
        jp_names_add(&names, jp_entry_name(job, input, i));
    }
    return jp_names_text(job, &names);
}

const char *jp_row_name(jp_job *job, const jp_input *input, size_t row) {
    const jampa_source *source = input->source;
    return source->line_of
               ? JP_TEXT(job, "line %zu", source->line_of(source, row + input->header_rows))
               : JP_TEXT(job, "row %zu", row + 1);
}

const char *jp_input_name(const jp_input *input) {
    return input->source->name ? input->source->name : "X";
}

const char *jp_base_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

const char *jp_feature_name(jp_job *job, size_t place) {
    return jp_is_table(job->main) ? jp_entry_name(job, job->main, place)
                                  : JP_TEXT(job, "column %zu", place + 1);
}
