/* A test program is a set of scenarios, one of which its argument names. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, left, right;
static void (*chosen)(void);

/* The C library hands a constructor the program's arguments. */
#define SCENARIO(name)                                                           \
    static void name(void);                                                      \
    __attribute__((constructor)) static void offer_##name(int argc, char **argv) \
    {                                                                            \
        if (argc > 1 && strcmp(argv[1], #name) == 0)                             \
            chosen = name;                                                       \
    }                                                                            \
    static void name(void)

#define EXPECT(condition)  \
    ((condition) ? (void)0 \
                 : (void)(fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

int main(int argc, char **argv)
{
    EXPECT(chosen != NULL);
    /* THREADED_RANK names one rank that asks for more than the others. */
    const char *threaded = getenv("THREADED_RANK");
    if (threaded != NULL && strcmp(threaded, getenv("RANKLAB_RANK")) == 0)
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    else
        MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    chosen();
    MPI_Finalize();
    return 0;
}

#endif
