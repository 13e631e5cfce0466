#include "zip_xml.h"

#include <expat.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

/* What Expat has just met. */
typedef struct {
    enum { START, END, TEXT } kind;
    const char *bytes; /* a tag's name, or the text */
    size_t size;
    const char **attributes;
} event;

typedef struct {
    data_file *file;
    xml_visitor visitor;
    XML_Parser parser;
    text_buffer text;
    bool is_phonetic;
    event met;
    jampa_status status;
} parsing;

void text_append(data_file *file, text_buffer *text, const char *bytes, size_t size) {
    size_t needed = text->size + size + FILE_PADDING;
    check_unpacked_size(file, needed);
    if (needed > text->capacity) {
        JP_GROW(file, text->bytes, text->capacity = 2 * needed);
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->bytes[text->size += size] = '\0';
}

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name) {
    while (*attributes && strcmp(local_name(*attributes), name) != 0) {
        attributes += 2;
    }
    return *attributes ? attributes[1] : "";
}

static void take_event(void *argument) {
    parsing *own = argument;
    if (own->met.kind == TEXT) {
        text_append(own->file, &own->text, own->met.bytes, own->met.size);
        return;
    }
    const char *name = local_name(own->met.bytes);
    if (strcmp(name, "rPh") == 0) {
        own->is_phonetic = own->met.kind == START;
    } else if (own->met.kind == START && own->visitor.start) {
        own->visitor.start(own->visitor.user, name, own->met.attributes);
    } else if (own->met.kind == END && own->visitor.end && !own->is_phonetic) {
        own->visitor.end(own->visitor.user, name, own->text.size ? own->text.bytes : "");
    }
    own->text.size = 0;
}

/* A failure must not jump over Expat's own frames. */
static void meet(parsing *own, event met) {
    own->met = met;
    if (!own->status && (own->status = jp_attempt(&own->file->scope, take_event, own))) {
        (void)XML_StopParser(own->parser, XML_FALSE);
    }
}

static void on_start(void *user, const char *name, const char **attributes) {
    meet(user, (event){START, name, 0, attributes});
}

static void on_end(void *user, const char *name) {
    meet(user, (event){END, name});
}

static void on_text(void *user, const char *text, int size) {
    meet(user, (event){TEXT, text, (size_t)size});
}

void refuse_workbook(data_file *file) {
    REFUSE(file, "the workbook is damaged; save or copy it again");
}

static void free_parser(void *parser) {
    XML_ParserFree(parser);
}

void visit_xml(data_file *file, const char *member, xml_visitor visitor) {
    zip_stat_t found;
    if (zip_stat(file->handle, member, ZIP_FL_NOCASE, &found) != 0) {
        return;
    }
    check_unpacked_size(file, found.size);
    parsing own = {file, visitor, JP_HOLD(file, XML_ParserCreate(NULL), free_parser)};
    XML_Parser parser = own.parser;
    XML_SetUserData(parser, &own);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    zip_file_t *handle = open_member(file, &found);
    size_t total = 0;
    for (zip_int64_t size = 1; size > 0; total += (size_t)size) {
        void *buffer = XML_GetBuffer(parser, CHUNK_BYTES);
        if (!handle || !buffer || (size = zip_fread(handle, buffer, CHUNK_BYTES)) < 0 ||
            total > LARGEST_UNPACKED || !XML_ParseBuffer(parser, (int)size, size == 0)) {
            jp_pass_on(&file->scope, own.status);
            refuse_workbook(file);
        }
    }
    JP_DROP(file, handle);
    JP_DROP(file, parser);
}
