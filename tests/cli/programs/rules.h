/*
 * A rule is one function that breaks it if `wrong` is set, and otherwise does something that looks
 * much the same and is correct. The argument names the rule to break; with none, all are kept.
 * Above the line that the finding should cite is a comment with the rule's name and the kind.
 */
#ifndef RULES_H
#define RULES_H

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

#ifndef THREAD_LEVEL
#define THREAD_LEVEL MPI_THREAD_SINGLE
#endif

static int rank, ints[64], more[64];
static double reals[64];
static MPI_Request requests[4];
static void (*rules[64])(bool);
static int rule_count;

#define RULE(name)                                                               \
    static void name(bool wrong);                                                \
    __attribute__((constructor)) static void offer_##name(int argc, char **argv) \
    {                                                                            \
        if (argc == 1 || strcmp(argv[1], #name) == 0)                            \
            rules[rule_count++] = name;                                          \
    }                                                                            \
    static void name(bool wrong)

/* Every other int of eight. */
static inline MPI_Datatype strided(void)
{
    MPI_Datatype type;
    MPI_Type_vector(4, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static inline void wait_for(int count)
{
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

/* For three ranks. */
int main(int argc, char **argv)
{
    const bool wrong = argc > 1;
    int level;
    MPI_Init_thread(&argc, &argv, THREAD_LEVEL, &level);
    MPI_Comm_rank(WORLD, &rank);
    for (int i = 0; i < rule_count; i++) {
        rules[i](wrong);
        if (!wrong)
            MPI_Barrier(WORLD);
    }
    MPI_Finalize();
    if (rank == 0)
        printf("%d rules\n", rule_count);
    return 0;
}

#endif
