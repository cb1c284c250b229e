/* A test program is a set of scenarios. Its arguments name those to run, one after another. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, left, right;
static void (*chosen[64])(void);

/* The C library hands a constructor the program's arguments. */
#define SCENARIO(name)                                                           \
    static void name(void);                                                      \
    __attribute__((constructor)) static void offer_##name(int argc, char **argv) \
    {                                                                            \
        for (int i = 1; i < argc; i++)                                           \
            if (strcmp(argv[i], #name) == 0)                                     \
                chosen[i] = name;                                                \
    }                                                                            \
    static void name(void)

#define EXPECT(condition)  \
    ((condition) ? (void)0 \
                 : (void)(fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

static inline void say_hung(int signal)
{
    static const char words[] = "has hung for long enough\n";
    (void)signal;
    if (write(STDOUT_FILENO, words, sizeof words - 1) < 0)
        abort();
}

/* A rank counts as standing still after two seconds. The test can tell when those are over. */
static inline void begin_hang(void)
{
    signal(SIGALRM, say_hung);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {2, 200000}}, NULL);
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    /* THREADED_RANK names one rank that asks for more than the others. */
    const char *threaded = getenv("THREADED_RANK");
    if (threaded != NULL && strcmp(threaded, getenv("RANKLAB_RANK")) == 0)
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    else
        MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    for (int i = 1; i < argc; i++) {
        EXPECT(chosen[i] != NULL);
        if (i > 1)
            MPI_Barrier(WORLD);
        left = (rank + size - 1) % size;
        right = (rank + 1) % size;
        chosen[i]();
    }
    MPI_Finalize();
    return 0;
}

#endif
