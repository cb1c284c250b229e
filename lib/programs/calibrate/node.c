/* One host's cores, caches and memory. Each time is the least of several, as noise only adds. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "calibrate.h"

#include <dlfcn.h>
#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TRIES = 7,
    LINE_BYTES = 64,
    LEAST_ARRAY_BYTES = 128 << 20,
    MOST_ARRAY_BYTES = 1 << 30,
    ADDITIONS = 1 << 22,
    HOPS = 1 << 18,
    MATRIX_SIDE = 1000,
};

#define LEAST_TIME(least, work)                     \
    double least = INFINITY;                        \
    for (int try = 0; try < TRIES; try++) {         \
        const double start = MPI_Wtime();           \
        work;                                       \
        (least) = fmin(least, MPI_Wtime() - start); \
    }

/* The number with which one of Linux's files about a CPU begins, or -1. */
static long read_number(int cpu, const char *name)
{
    char path[128], text[32];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/%s", cpu, name);
    FILE *file = fopen(path, "r");
    if (file == NULL)
        return -1;
    const long number = fgets(text, sizeof text, file) != NULL ? strtol(text, NULL, 10) : -1;
    fclose(file);
    return number;
}

/* How many different lists the usable CPUs have under this name. 0 if Linux does not say. */
static int count_groups(const char *list)
{
    cpu_set_t usable, firsts;
    CPU_ZERO(&firsts);
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        const long first = CPU_ISSET(cpu, &usable) ? read_number(cpu, list) : -1;
        if (first >= 0)
            CPU_SET(first, &firsts);
    }
    return CPU_COUNT(&firsts);
}

/* Linux lists a core's caches in this order. */
#define L1_DATA "cache/index0/"
#define L2 "cache/index2/"
#define L3 "cache/index3/"
#define CACHE_BYTES(cache) (1024 * read_number(sched_getcpu(), cache "size"))

static void print_if_known(const char *key, long value, const char *unit)
{
    if (value > 0)
        printf("%s %ld%s\n", key, value, unit);
}

/* Each addition needs the one before it, and takes one cycle on every processor. */
static void add_in_a_chain(void)
{
    uint64_t sum = 0, step = 1;
#pragma GCC unroll 16
    for (int i = 0; i < ADDITIONS; i++) {
        sum += step;
        __asm__ volatile("" : "+r"(sum), "+r"(step));
    }
}

static void measure_blas(void)
{
    void *blas = dlopen("libopenblas.so.0", RTLD_NOW);
    if (blas == NULL && (blas = dlopen("libblas.so.3", RTLD_NOW)) == NULL)
        return;
    void (*multiply)(const char *, const char *, const int *, const int *, const int *,
                     const double *, const double *, const int *, const double *, const int *,
                     const double *, double *, const int *, size_t, size_t);
    *(void **)&multiply = dlsym(blas, "dgemm_");
    if (multiply == NULL)
        return;
    const int n = MATRIX_SIDE;
    const size_t entries = (size_t)n * n;
    const double one = 1;
    double *a = allocate(3 * entries * sizeof *a), *b = a + entries, *c = b + entries;
    for (size_t i = 0; i < 2 * entries; i++)
        a[i] = 1;
    LEAST_TIME(time, multiply("N", "N", &n, &n, &n, &one, a, &n, b, &n, &one, c, &n, 1, 1))
    printf("processor flops %.0f FLOP/s\n", 2.0 * n * n * n / time);
    free(a);
}

/* Sattolo's shuffle makes one cycle through all the lines, which no prefetcher can guess. */
static double time_a_miss(size_t bytes)
{
    const size_t stride = LINE_BYTES / sizeof(size_t), lines = bytes / LINE_BYTES;
    size_t *next = allocate(bytes);
    for (size_t i = 0; i < lines; i++)
        next[i * stride] = i * stride;
    for (size_t i = lines - 1; i > 0; i--) {
        const size_t other = (size_t)random() % i * stride, kept = next[i * stride];
        next[i * stride] = next[other];
        next[other] = kept;
    }
    size_t at = 0;
    LEAST_TIME(time, for (int hop = 0; hop < HOPS; hop++) at = ((volatile size_t *)next)[at])
    free(next);
    return time / HOPS;
}

static void add_one_to_each(double *values, size_t count, int threads)
{
    (void)threads; /* with no OpenMP */
#pragma omp parallel for simd num_threads(threads) proc_bind(spread)
    for (size_t i = 0; i < count; i++)
        values[i] += 1;
}

/* Every byte is read and written back. Each thread touches its own part first, so that is near. */
static double time_a_stream(size_t bytes, int threads)
{
    double *values = calloc(bytes, 1);
    if (values == NULL)
        return 0;
    LEAST_TIME(time, add_one_to_each(values, bytes / sizeof *values, threads))
    free(values);
    return 2 * (double)bytes / time;
}

void measure_node(void)
{
    const int cores = count_groups("topology/thread_siblings_list");
    const int sockets = count_groups("topology/core_siblings_list");
    const long l3 =
        CACHE_BYTES(L3) * count_groups(L3 "shared_cpu_list") / (sockets > 0 ? sockets : 1);
    print_if_known("machine cores", cores, "");
    print_if_known("machine sockets", sockets, "");
    print_if_known("processor l1", CACHE_BYTES(L1_DATA), " B");
    print_if_known("processor l2", CACHE_BYTES(L2), " B");
    print_if_known("processor l3", l3, " B");
    LEAST_TIME(chain, add_in_a_chain())
    printf("processor clock %.0f Hz\n", ADDITIONS / chain);
    measure_blas();

    const size_t bytes = (size_t)fmin(fmax(4.0 * (double)l3, LEAST_ARRAY_BYTES), MOST_ARRAY_BYTES);
    printf("memory latency %.11f s\n", time_a_miss(bytes));
    const double alone = time_a_stream(bytes, 1);
    const double together = cores > 0 && sockets > 0 ? time_a_stream(bytes, cores) / sockets : 0;
    print_if_known("memory core_bandwidth", (long)alone, " B/s");
    print_if_known("memory bandwidth", (long)fmax(alone, together), " B/s");
}
