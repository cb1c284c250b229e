/*
 * Real times between ranks 0 and 1, which are shown and never graded. The PMPI names go past
 * ranklab's probe, which in a check would make every send wait for its receiver.
 */
#ifndef MEASURE_H
#define MEASURE_H

#include <mpi.h>
#include <stdio.h>

#define SECONDS_PER_FIGURE 0.01

enum {
    MOST_BYTES = 1 << 20,
    SAMPLES = 7, /* 4 bytes, then eight times more each */
    TRIPS = 8,
};

static char outgoing[MOST_BYTES], incoming[MOST_BYTES];

static inline int own_rank(void)
{
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static inline void ping_pong(int bytes, int trips)
{
    const int rank = own_rank();
    for (int message = 0; message < 2 * trips; message++) {
        if (message % 2 == rank)
            PMPI_Send(outgoing, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
        else
            PMPI_Recv(incoming, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

/* The best of as many tries as there is time for: other programs can only make one slower. */
static inline double best_time(void (*pattern)(int bytes, int count), int bytes, int count)
{
    const double deadline = PMPI_Wtime() + SECONDS_PER_FIGURE;
    double best = INFINITY;
    for (int again = 1, tries = 1; again; tries++) {
        PMPI_Barrier(MPI_COMM_WORLD);
        const double start = PMPI_Wtime();
        pattern(bytes, count);
        const double end = PMPI_Wtime();
        best = fmin(best, end - start);
        again = tries < 2 || end < deadline;
        PMPI_Bcast(&again, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    return best;
}

static inline void take_samples(double bytes[SAMPLES], double seconds[SAMPLES])
{
    /* Memory that was never written is all one page of zeros, and too quick to read. */
    memset(outgoing, 1, sizeof outgoing);
    for (int i = 0, size = 4; i < SAMPLES; i++, size *= 8) {
        bytes[i] = size;
        seconds[i] = best_time(ping_pong, size, TRIPS) / (2 * TRIPS);
    }
}

static inline void show_cost(struct cost cost)
{
    printf("On this machine t_s = %.3g us and t_w = %.3g ns a byte, or %.3g GB/s.\n",
           cost.t_s * 1e6, cost.t_w * 1e9, cost.t_w > 0 ? 1e-9 / cost.t_w : 0);
}

#endif
