/* What a column's name says that it holds. */
#include <jampa/table.h>

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char JOINERS[] = "_.- ";

static bool is_among(const char *word, const char *const *list) {
    while (*list && strcasecmp(word, *list) != 0) {
        list++;
    }
    return *list != NULL;
}

int jampa_label_rank(const char *name) {
    if (is_among(name, (const char *const[]){"label", "class", "target", NULL})) {
        return 3;
    }
    /* A column y beside a column label is a coordinate. */
    if (is_among(name, (const char *const[]){"labels", "targets", NULL})) {
        return 2;
    }
    return strcasecmp(name, "y") == 0;
}

static bool is_numbered(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0 && isdigit((unsigned char)name[strlen(start)]);
}

/* As in trial_id, ID.subject and PassengerId, but not lipid. */
static bool has_word_id(const char *name) {
    size_t length = strlen(name);
    if (length < 3) {
        return false;
    }
    const char *end = name + length - 2;
    bool stands_apart =
        strchr(JOINERS, end[-1]) || (*end == 'I' && islower((unsigned char)end[-1]));
    return (stands_apart && strcasecmp(end, "id") == 0) ||
           (strncasecmp(name, "id", 2) == 0 && strchr(JOINERS, name[2]));
}

jampa_heading jampa_heading_of(const char *name) {
    if (!*name || is_numbered(name, "Unnamed: ") || is_numbered(name, "...")) {
        return JAMPA_HEADING_UNNAMED;
    }
    if (is_among(name,
                 (const char *const[]){"id", "index", "idx", "level_0", "rowid", "row_id", NULL})) {
        return JAMPA_HEADING_INDEX;
    }
    if (strcmp(name, "X") == 0 || is_numbered(name, "X.")) {
        return JAMPA_HEADING_R_ROW_NAMES;
    }
    return has_word_id(name) ? JAMPA_HEADING_ID : JAMPA_HEADING_PLAIN;
}
