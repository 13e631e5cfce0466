#include "zip_xml.h"

#include <expat.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

typedef struct {
    data_file *file;
    xml_visitor visitor;
    text_buffer text;
    bool is_phonetic;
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

static void on_start(void *user, const char *name, const char **attributes) {
    parsing *own = user;
    own->text.size = 0;
    own->is_phonetic |= strcmp(name = local_name(name), "rPh") == 0;
    if (own->visitor.start) {
        own->visitor.start(own->visitor.user, name, attributes);
    }
}

static void on_end(void *user, const char *name) {
    parsing *own = user;
    if (own->is_phonetic) {
        own->is_phonetic = strcmp(local_name(name), "rPh") != 0;
    } else if (own->visitor.end) {
        own->visitor.end(own->visitor.user, local_name(name),
                         own->text.size ? own->text.bytes : "");
    }
    own->text.size = 0;
}

static void on_text(void *user, const char *text, int size) {
    text_append(((parsing *)user)->file, &((parsing *)user)->text, text, (size_t)size);
}

void refuse_workbook(data_file *file) {
    REFUSE(file, "the workbook is damaged; save or copy it again");
}

static void free_parser(void *parser) {
    XML_ParserFree(parser);
}

/* A handler that fails jumps out of Expat, which keeps all of its state in the parser. */
void visit_xml(data_file *file, const char *member, xml_visitor visitor) {
    zip_stat_t found;
    if (zip_stat(file->handle, member, ZIP_FL_NOCASE, &found) != 0) {
        return;
    }
    check_unpacked_size(file, found.size);
    parsing own = {file, visitor, {0}};
    XML_Parser parser = JP_HOLD(file, XML_ParserCreate(NULL), free_parser);
    XML_SetUserData(parser, &own);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    zip_file_t *handle = open_member(file, &found);
    size_t total = 0;
    for (zip_int64_t size = 1; size > 0; total += (size_t)size) {
        void *buffer = XML_GetBuffer(parser, CHUNK_BYTES);
        if (!handle || !buffer || (size = zip_fread(handle, buffer, CHUNK_BYTES)) < 0 ||
            total > LARGEST_UNPACKED || !XML_ParseBuffer(parser, (int)size, size == 0)) {
            refuse_workbook(file);
        }
    }
    JP_DROP(file, handle);
    JP_DROP(file, parser);
}
