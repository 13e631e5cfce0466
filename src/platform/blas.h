/* BLAS and LAPACK. Include this in place of their own headers.
 *
 * OpenBLAS maps a large buffer for each matrix routine in progress, or in some builds for each
 * thread, and keeps it for the next. If a memory cap refuses one, it tries again for ever. So each
 * thread reserves a buffer before it starts, and under a cap a routine waits for its turn unless
 * there is room for another. */
#ifndef JP_BLAS_H
#define JP_BLAS_H

#include <jampa/common.h>

#include <cblas.h>
#include <lapacke.h>

/* Call before a thread's first matrix routine. JAMPA_NO_MEMORY if there is no room for the buffer.
 */
jampa_status jp_blas_reserve(jampa_call *call);

/* How many of these threads a cap on memory has room for; at least one. Turns alone would prevent a
 * hang, but the threads' stacks and scratch could then leave the job no room. */
int jp_blas_affordable_threads(int wanted);

/* Between these two, BLAS runs on the calling thread alone: its own threads would change the last
 * bits. Pass the second what the first returned. */
int jp_blas_hold_threads(void);
void jp_blas_release_threads(int held);

/* Turns also cover what that count cannot: a program's own threads, and a BLAS with no locks. */
void jp_blas_enter(void);
int jp_blas_leave(int result);

#define JP_BLAS(routine) (jp_blas_enter(), routine, (void)jp_blas_leave(0))
#define JP_LAPACK(routine) jp_blas_leave((jp_blas_enter(), routine))

/* Every matrix routine in use; those on vectors need no buffer. A test keeps the list whole. */
#define cblas_dgemm(...) JP_BLAS(cblas_dgemm(__VA_ARGS__))
#define cblas_dgemv(...) JP_BLAS(cblas_dgemv(__VA_ARGS__))
#define cblas_dger(...) JP_BLAS(cblas_dger(__VA_ARGS__))
#define cblas_dsyrk(...) JP_BLAS(cblas_dsyrk(__VA_ARGS__))
#define cblas_dtrsv(...) JP_BLAS(cblas_dtrsv(__VA_ARGS__))
#define cblas_sgemm(...) JP_BLAS(cblas_sgemm(__VA_ARGS__))
#define LAPACKE_dgeqp3(...) JP_LAPACK(LAPACKE_dgeqp3(__VA_ARGS__))
#define LAPACKE_dgeqrf(...) JP_LAPACK(LAPACKE_dgeqrf(__VA_ARGS__))
#define LAPACKE_dgesdd(...) JP_LAPACK(LAPACKE_dgesdd(__VA_ARGS__))
#define LAPACKE_dorgqr(...) JP_LAPACK(LAPACKE_dorgqr(__VA_ARGS__))
#define LAPACKE_dposv(...) JP_LAPACK(LAPACKE_dposv(__VA_ARGS__))
#define LAPACKE_dposv_work(...) JP_LAPACK(LAPACKE_dposv_work(__VA_ARGS__))
#define LAPACKE_dpotrf_work(...) JP_LAPACK(LAPACKE_dpotrf_work(__VA_ARGS__))
#define LAPACKE_dpotri_work(...) JP_LAPACK(LAPACKE_dpotri_work(__VA_ARGS__))
#define LAPACKE_dpstrf_work(...) JP_LAPACK(LAPACKE_dpstrf_work(__VA_ARGS__))
#define LAPACKE_dsyevd(...) JP_LAPACK(LAPACKE_dsyevd(__VA_ARGS__))
#define LAPACKE_dsyevr(...) JP_LAPACK(LAPACKE_dsyevr(__VA_ARGS__))
#define LAPACKE_dtrtri(...) JP_LAPACK(LAPACKE_dtrtri(__VA_ARGS__))

#endif
