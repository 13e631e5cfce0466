/* What the readers of zip archives share. */
#ifndef CLI_READ_ZIP_MEMBERS_H
#define CLI_READ_ZIP_MEMBERS_H

#include "../file.h"

#include <zip.h>

/* The most text that a compressed file may hold. */
#define LARGEST_UNPACKED ((size_t)2 << 30)

void check_unpacked_size(data_file *file, size_t size);

/* Null if it cannot be read. JP_DROP closes it. */
zip_file_t *open_member(data_file *file, const zip_stat_t *member);

/* Reads all of a member, and compares its checksum. */
char *read_member(data_file *file, const zip_stat_t *member);

/* The same for one that is not compressed, after its first byte. False if it is damaged. */
bool read_stored_rest(const data_file *file, const zip_stat_t *member, char *bytes);

/* Each of these unpacks the file to text, or lists its arrays. The file's handle is the archive. */
void open_npz(data_file *file);
void load_npz(data_file *file, jampa_array *array);
void open_workbook(data_file *file);

#endif
