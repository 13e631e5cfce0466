/* Excel's .xlsx: its list of sheets, its shared strings, and which of its styles show dates. */
#include "zip_sheet.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHEETS = 1 << 10, MOST_FORMATS = 1 << 12 };

typedef struct {
    const char *name, *id, *member;
    bool is_hidden;
} sheet_entry;

typedef struct {
    workbook book;
    sheet_entry sheets[MOST_SHEETS];
    size_t sheet_count;
    bool is_date_format[MOST_FORMATS];
    bool in_cell_styles;
    text_buffer string;
} contents;

/* A format shows a date or a time if it has their letters outside quotes and brackets. */
static bool shows_date(const char *code) {
    for (const char *at = code; *at; at++) {
        if (strchr("yYdDhHsSmM", *at)) {
            return true;
        }
        at = *at == '"'                     ? strchr(at + 1, '"')
             : *at == '['                   ? strchr(at, ']')
             : strchr("\\_*", *at) && at[1] ? at + 1
                                            : at;
        if (!at) {
            break;
        }
    }
    return false;
}

static bool is_built_in_date(size_t format) {
    return (format >= 14 && format <= 22) || (format >= 27 && format <= 36) ||
           (format >= 45 && format <= 47) || (format >= 50 && format <= 58);
}

static void start_style(void *user, const char *name, const char **attributes) {
    contents *all = user;
    workbook *book = &all->book;
    size_t format = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);
    all->in_cell_styles |= strcmp(name, "cellXfs") == 0;
    if (strcmp(name, "numFmt") == 0 && format < MOST_FORMATS && !all->in_cell_styles) {
        all->is_date_format[format] = shows_date(xml_attribute(attributes, "formatCode"));
    } else if (strcmp(name, "xf") == 0 && all->in_cell_styles) {
        bool is_date = format < MOST_FORMATS && all->is_date_format[format];
        JP_PUSH(book->file, book->is_date, book->style_count, is_date);
    }
}

static void end_string(void *user, const char *name, const char *text) {
    contents *all = user;
    workbook *book = &all->book;
    if (strcmp(name, "t") == 0) {
        text_append(book->file, &all->string, text, strlen(text));
    } else if (strcmp(name, "si") == 0) {
        const char *string = JP_TEXT(book->file, "%s", all->string.size ? all->string.bytes : "");
        JP_PUSH(book->file, book->strings, book->string_count, string);
        all->string.size = 0;
    }
}

static void start_sheet(void *user, const char *name, const char **attributes) {
    contents *all = user;
    data_file *file = all->book.file;
    if (strcmp(name, "workbookPr") == 0) {
        const char *flag = xml_attribute(attributes, "date1904");
        all->book.counts_from_1904 = *flag == '1' || *flag == 't';
    } else if (strcmp(name, "sheet") == 0 && all->sheet_count < MOST_SHEETS) {
        all->sheets[all->sheet_count++] =
            (sheet_entry){JP_TEXT(file, "%s", xml_attribute(attributes, "name")),
                          JP_TEXT(file, "%s", xml_attribute(attributes, "id")), "",
                          strstr(xml_attribute(attributes, "state"), "idden") != NULL};
    } else if (strcmp(name, "Relationship") == 0) {
        const char *target = xml_attribute(attributes, "Target");
        for (size_t i = 0; i < all->sheet_count; i++) {
            if (strcmp(all->sheets[i].id, xml_attribute(attributes, "Id")) == 0) {
                all->sheets[i].member = *target == '/' ? JP_TEXT(file, "%s", target + 1)
                                                       : JP_TEXT(file, "xl/%s", target);
            }
        }
    }
}

/* The sheet that is named, or numbered from 1, or else the only one in sight that has numbers. */
static const sheet_entry *choose_sheet(const contents *all) {
    data_file *file = all->book.file;
    const char *wanted = file->settings.sheet;
    const sheet_entry *found = NULL;
    jp_line names = {""};
    size_t count = 0;
    for (const sheet_entry *own = all->sheets; own < all->sheets + all->sheet_count; own++) {
        if (!wanted && all->sheet_count > 1 &&
            (own->is_hidden || !read_sheet(&all->book, own->member, NULL))) {
            continue;
        }
        jp_append(&names, ", ", "'%s'", own->name);
        const char *number = JP_TEXT(file, "%td", own - all->sheets + 1);
        bool fits =
            !wanted || strcmp(own->name, wanted) == 0 || (!found && !strcmp(number, wanted));
        found = fits ? own : found;
        count++;
    }
    if (wanted ? !found : count > 1) {
        REFUSE(file, "choose a sheet with --sheet among %s", names.text);
    }
    return found ? found : all->sheets;
}

void open_workbook(data_file *file) {
    contents *all = JP_TAKE(file, 1, contents);
    all->book.file = file;
    for (size_t format = 0; format < MOST_FORMATS; format++) {
        all->is_date_format[format] = is_built_in_date(format);
    }
    visit_xml(file, "xl/workbook.xml", (xml_visitor){start_sheet, NULL, all});
    visit_xml(file, "xl/_rels/workbook.xml.rels", (xml_visitor){start_sheet, NULL, all});
    visit_xml(file, "xl/styles.xml", (xml_visitor){start_style, NULL, all});
    visit_xml(file, "xl/sharedStrings.xml", (xml_visitor){NULL, end_string, all});
    if (!all->sheet_count) {
        REFUSE(file, "the workbook has no sheets");
    }
    text_buffer csv = {0};
    (void)read_sheet(&all->book, choose_sheet(all)->member, &csv);
    file_replace_bytes(file, csv.bytes, csv.size);
    file->settings.separator = ',';
}
