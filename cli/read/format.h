/* Telling a file's format from its first bytes, whatever its name. */
#ifndef CLI_READ_FORMAT_H
#define CLI_READ_FORMAT_H

#include "container.h"

/* Opens a file of arrays. For text it succeeds and leaves `file->format` null. */
bool format_open(container *file, const report *to);

/* Refuses a start that belongs to a known format other than text. */
bool format_check_text(const char *start, size_t size, const report *to);

#endif
