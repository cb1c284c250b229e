/* What every generated program has. It defines RANKS, WORD_BITS, WORDS and progress(). */
#ifndef RACES_WORLD_H
#define RACES_WORLD_H

#include <mpi.h>
#include <ranklab/boot.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

#if WORD_BITS == 32
typedef uint32_t word;
typedef uint64_t other_word;
#else
typedef uint64_t word;
typedef uint32_t other_word;
#endif

/* A mutant may well get wrong values, and must still come to its end. */
#define CHECK(condition) (wrong_line = (condition) ? wrong_line : __LINE__)
#define REQUIRE(condition) require(condition, #condition)

static int rank, wrong_line, token;
/* Not every program needs these. */
__attribute__((unused)) static int tokens[RANKS];
__attribute__((unused)) static MPI_Request meeting;
__attribute__((unused)) static const word one = 1;

static void progress(void);

static inline void require(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "rank %d: not so: %s\n", rank, condition);
        exit(2);
    }
}

static inline void serve(void *unused)
{
    (void)unused;
    progress();
}

static inline void wait_for(MPI_Request *request)
{
    for (int done = 0; !done; MPI_Test(request, &done, MPI_STATUS_IGNORE))
        progress();
}

static inline void barrier(void)
{
    MPI_Request request;
    MPI_Ibarrier(WORLD, &request);
    wait_for(&request);
}

static inline void tell_by_mpi(int peer, int tag)
{
    MPI_Request request;
    MPI_Isend(&token, 1, MPI_INT, peer, tag, WORLD, &request);
    wait_for(&request);
}

static inline void hear_by_mpi(int peer, int tag)
{
    MPI_Request request;
    MPI_Irecv(&token, 1, MPI_INT, peer, tag, WORLD, &request);
    wait_for(&request);
}

static inline void start_world(void)
{
    MPI_Init(NULL, NULL);
    REQUIRE(rl_boot_start() == RL_OK && rl_boot_size() == RANKS);
    rank = rl_boot_rank();
}

static inline int stop_world(int mutant)
{
    rl_boot_stop();
    MPI_Finalize();
    if (wrong_line != 0)
        printf("rank %d: a wrong value at line %d\n", rank, wrong_line);
    printf("rank %d has ended\n", rank);
    return mutant == 0 && wrong_line != 0;
}

#endif
