/* OpenBLAS maps a large buffer for every core before main() starts, and another for each call in
 * progress. Where a memory cap refuses one, it tries again for ever. The linker sends those
 * requests here when the command is linked to OpenBLAS's archive. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { BUFFER_BYTES = 129 << 20 }; /* its largest, on x86-64, with the guard page */

void *__real_blas_memory_alloc(int position);
void __real_blas_memory_free(void *buffer);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int in_use, mapped; /* it keeps every buffer for the next call */

/* The library runs BLAS on one thread a call, so OpenBLAS needs no team of its own. */
int __wrap_blas_thread_init(void) {
    return 0;
}

static void require_room(void) {
    void *trial =
        mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trial == MAP_FAILED) {
        (void)fputs("jampa: out of memory for linear algebra; raise the cap, or lower --threads\n",
                    stderr);
        _Exit(EXIT_FAILURE); /* a BLAS call has no way to fail */
    }
    (void)munmap(trial, BUFFER_BYTES);
}

void *__wrap_blas_memory_alloc(int position) {
    (void)pthread_mutex_lock(&lock);
    if (++in_use > mapped) {
        require_room();
        mapped++;
    }
    void *buffer = __real_blas_memory_alloc(position);
    (void)pthread_mutex_unlock(&lock);
    return buffer;
}

void __wrap_blas_memory_free(void *buffer) {
    (void)pthread_mutex_lock(&lock);
    __real_blas_memory_free(buffer);
    in_use--;
    (void)pthread_mutex_unlock(&lock);
}
