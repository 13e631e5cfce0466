/* Threads that last for one job. OpenMP's spin while they wait, which stalls a job for milliseconds
 * whenever two share a core, and it ends the program if it cannot start one. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <jampa/threads.h>

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    void (*job)(int worker, void *data);
    void *data;
    cpu_set_t cores; /* empty if they are not known */
} crew;

typedef struct {
    const crew *crew;
    int worker;
    bool started;
    pthread_t thread;
} member;

/* OMP_PROC_BIND pins the calling thread to one of its places, and threads belong on all of them. */
static void find_cores(cpu_set_t *cores) {
    if (sched_getaffinity(0, sizeof *cores, cores) != 0) {
        return;
    }
    for (int place = 0; place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE];
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < omp_get_place_num_procs(place); i++) {
            CPU_SET(ids[i], cores);
        }
    }
}

static void *serve(void *argument) {
    const member *own = argument;
    (void)sched_setaffinity(0, sizeof own->crew->cores, &own->crew->cores);
    own->crew->job(own->worker, own->crew->data);
    return NULL;
}

/* Linux often queues a new thread behind its creator until the next tick, with a core idle. So each
 * starts anywhere else, and frees itself once it runs. */
static void start(const crew *shared, int count, member *members) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return;
    }
    cpu_set_t elsewhere = shared->cores;
    CPU_CLR(sched_getcpu(), &elsewhere);
    if (CPU_COUNT(&elsewhere) > 0) {
        (void)pthread_attr_setaffinity_np(&attributes, sizeof elsewhere, &elsewhere);
    }
    for (int worker = 1; worker < count; worker++) {
        member *own = &members[worker];
        *own = (member){.crew = shared, .worker = worker};
        own->started = pthread_create(&own->thread, &attributes, serve, own) == 0 ||
                       pthread_create(&own->thread, NULL, serve, own) == 0;
    }
    (void)pthread_attr_destroy(&attributes);
}

void jampa_run_threads(int count, void (*job)(int worker, void *data), void *data) {
    crew shared = {.job = job, .data = data};
    member *members = count > 1 ? calloc((size_t)count, sizeof *members) : NULL;
    if (members) {
        find_cores(&shared.cores);
        start(&shared, count, members);
    }
    for (int worker = 0; worker < count; worker++) {
        if (members && members[worker].started) {
            (void)pthread_join(members[worker].thread, NULL);
        } else {
            job(worker, data);
        }
    }
    free(members);
}
