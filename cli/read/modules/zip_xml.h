/* Going through an XML member of a zip archive, with Expat. */
#ifndef CLI_READ_ZIP_XML_H
#define CLI_READ_ZIP_XML_H

#include "zip_members.h"

/* Text that grows. It always has FILE_PADDING to spare, and ends with a zero. */
typedef struct {
    char *bytes;
    size_t size, capacity;
} text_buffer;

void text_append(data_file *file, text_buffer *text, const char *bytes, size_t size);

/* Names come without their namespace. `end` gets the text since the last tag, less any phonetic
 * guide. Either may be null. */
typedef struct {
    void (*start)(void *user, const char *name, const char **attributes);
    void (*end)(void *user, const char *name, const char *text);
    void *user;
} xml_visitor;

/* A member that is not there is taken as empty. */
void visit_xml(data_file *file, const char *member, xml_visitor visitor);

_Noreturn void refuse_workbook(data_file *file);

/* Empty if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
