/* Patterns of traffic that `ranklab calibrate` does not use. Prints "NAME<TAB>SECONDS" for each. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BYTES = 1 << 19,
    SHORT_BYTES = 40000,
    TRIES = 3,
    STEPS = 4,
    LAPS = 5,
    MOST_RANKS = 8,
};

#define WORLD MPI_COMM_WORLD

static int rank, ranks;
static char out[MOST_RANKS * BYTES], in[MOST_RANKS * BYTES];

static int after(int steps)
{
    return (rank + ranks + steps) % ranks;
}

static void pass_round(int bytes)
{
    if (rank != 0)
        MPI_Recv(in, bytes, MPI_BYTE, after(-1), 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(out, bytes, MPI_BYTE, after(1), 0, WORLD);
    if (rank == 0)
        MPI_Recv(in, bytes, MPI_BYTE, after(-1), 0, WORLD, MPI_STATUS_IGNORE);
}

static void ring(void)
{
    pass_round(BYTES);
}

static void ring_of_short_messages(void)
{
    for (int lap = 0; lap < LAPS; lap++)
        pass_round(SHORT_BYTES);
}

static void shift(void)
{
    MPI_Sendrecv(out, 2 * BYTES, MPI_BYTE, after(1), 0, in, 2 * BYTES, MPI_BYTE, after(-1), 0,
                 WORLD, MPI_STATUS_IGNORE);
}

static void incast(void)
{
    if (rank != 0) {
        MPI_Send(out, BYTES, MPI_BYTE, 0, 0, WORLD);
        return;
    }
    MPI_Request requests[MOST_RANKS];
    for (int from = 1; from < ranks; from++)
        MPI_Irecv(in + (size_t)from * BYTES, BYTES, MPI_BYTE, from, 0, WORLD, &requests[from - 1]);
    MPI_Waitall(ranks - 1, requests, MPI_STATUSES_IGNORE);
}

static void halo(void)
{
    const int bytes = BYTES / STEPS;
    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Irecv(in, bytes, MPI_BYTE, after(-1), 0, WORLD, &requests[0]);
        MPI_Irecv(in + bytes, bytes, MPI_BYTE, after(1), 1, WORLD, &requests[1]);
        MPI_Isend(out, bytes, MPI_BYTE, after(1), 0, WORLD, &requests[2]);
        MPI_Isend(out, bytes, MPI_BYTE, after(-1), 1, WORLD, &requests[3]);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    }
}

static void tree_up(void)
{
    for (int distance = 1; distance < ranks; distance *= 2) {
        if (rank % (2 * distance) == distance)
            MPI_Send(out, BYTES, MPI_BYTE, rank - distance, 0, WORLD);
        else if (rank % (2 * distance) == 0 && rank + distance < ranks)
            MPI_Recv(in, BYTES, MPI_BYTE, rank + distance, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void tree_down(void)
{
    for (int holders = 1; holders < ranks; holders *= 2) {
        if (rank < holders && rank + holders < ranks)
            MPI_Send(out, BYTES, MPI_BYTE, rank + holders, 0, WORLD);
        else if (rank >= holders && rank < 2 * holders)
            MPI_Recv(in, BYTES, MPI_BYTE, rank - holders, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void alltoall(void)
{
    MPI_Alltoall(out, BYTES, MPI_BYTE, in, BYTES, MPI_BYTE, WORLD);
}

static void allgather(void)
{
    MPI_Allgather(out, BYTES, MPI_BYTE, in, BYTES, MPI_BYTE, WORLD);
}

/* From barrier to barrier, since a send may return while its bytes are still on their way. */
static void report(const char *name, void (*pattern)(void))
{
    double least = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        MPI_Barrier(WORLD);
        const double start = MPI_Wtime();
        pattern();
        MPI_Barrier(WORLD);
        least = fmin(least, MPI_Wtime() - start);
    }
    if (rank == 0)
        printf("%s\t%.6f\n", name, least);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    if (ranks > MOST_RANKS)
        MPI_Abort(WORLD, 1);
    report("ring", ring);
    report("ring of 40 kB messages", ring_of_short_messages);
    report("shift", shift);
    report("incast", incast);
    report("halo", halo);
    report("tree towards the root", tree_up);
    report("tree from the root", tree_down);
    report("MPI_Alltoall", alltoall);
    report("MPI_Allgather", allgather);
    MPI_Finalize();
    return 0;
}
