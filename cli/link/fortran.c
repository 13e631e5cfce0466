/* The one routine that OpenBLAS's LAPACK takes from Fortran's run-time library. Loading that
 * library, and the two behind it, would be a third of the command's start-up. */
#include <stddef.h>

/* Fortran's `result = first // second`: cut or padded with blanks to fit. */
void _gfortran_concat_string(size_t size, char *result, size_t first_size, const char *first,
                             size_t second_size, const char *second) {
    for (size_t i = 0; i < size; i++) {
        result[i] = i < first_size                 ? first[i]
                    : i - first_size < second_size ? second[i - first_size]
                                                   : ' ';
    }
}
