/* matio returns garbage for a truncated or damaged version 5 file, so it is checked first. */
#ifndef CLI_READ_MAT_CHECK_H
#define CLI_READ_MAT_CHECK_H

#include "../file.h"

void mat_check_whole(data_file *file);

#endif
