/*
 * A program of loops prints a line for each, or for those that its arguments name: the loop's name,
 * its seconds by the program's clock, the seconds that this processor really spent, and its result.
 * Each time is the least of three runs, which leaves out the first touch of the memory.
 */
#ifndef RL_TESTS_LOOPS_H
#define RL_TESTS_LOOPS_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    ROOM = 1 << 23, /* of each array */
    RUNS = 3,
};

struct arrays {
    double *a, *b, *c;
    uint32_t *random, *scratch;
};

struct loop {
    const char *name;
    double (*run)(struct arrays in);
    void (*prepare)(struct arrays in); /* may be NULL */
};

static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

/* A modelled machine answers libc's function, and not the system call. */
static inline double seconds_now(int is_real)
{
    struct timespec now;
    if (is_real)
        syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
    else
        clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline void time_loop(const struct loop *loop, struct arrays in)
{
    double least[2] = {INFINITY, INFINITY}, result = 0;
    for (int run = 0; run < RUNS; run++) {
        if (loop->prepare != NULL)
            loop->prepare(in);
        const double real = seconds_now(1), start = seconds_now(0);
        result = loop->run(in);
        least[0] = fmin(least[0], seconds_now(0) - start);
        least[1] = fmin(least[1], seconds_now(1) - real);
    }
    printf("%s\t%.9f\t%.9f\t%.17g\n", loop->name, least[0], least[1], result);
}

static inline int time_loops(const struct loop *loops, size_t count, char **names)
{
    const struct arrays in = {malloc(ROOM * sizeof(double)), malloc(ROOM * sizeof(double)),
                              malloc(ROOM * sizeof(double)), malloc(ROOM * sizeof(uint32_t)),
                              malloc(ROOM * sizeof(uint32_t))};
    if (!in.a || !in.b || !in.c || !in.random || !in.scratch)
        return 1;
    uint64_t state = 1;
    for (int i = 0; i < ROOM; i++) {
        in.scratch[i] = in.random[i] = next_random(&state);
        in.a[i] = in.b[i] = in.c[i] = 1 + in.random[i] % 1000 / 1000.0;
    }
    for (size_t i = 0; i < count; i++) {
        int is_wanted = names[0] == NULL;
        for (char **name = names; *name != NULL; name++)
            is_wanted |= strcmp(*name, loops[i].name) == 0;
        if (is_wanted)
            time_loop(&loops[i], in);
    }
    return 0;
}

#endif
