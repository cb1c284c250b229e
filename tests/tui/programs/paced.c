/*
 * A ring that passes a message every few milliseconds. Usage: paced STEPS MILLISECONDS [GATE]
 * With GATE, ranks stand idle after the first step, and again after the last, until the files
 * GATE.start and GATE.end exist.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void rest(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

static void await(const char *gate, const char *suffix)
{
    char path[4096];
    snprintf(path, sizeof path, "%s.%s", gate, suffix);
    while (access(path, F_OK) != 0)
        rest(100);
}

static void step(int rank, int size, long milliseconds)
{
    int out = rank, in;
    MPI_Request requests[2];
    MPI_Irecv(&in, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&out, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &requests[1]);
    if (milliseconds > 0)
        rest(milliseconds);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const long steps = strtol(argv[1], NULL, 10), milliseconds = strtol(argv[2], NULL, 10);
    const char *gate = argc > 3 ? argv[3] : NULL;
    step(rank, size, milliseconds);
    if (gate != NULL)
        await(gate, "start");
    for (long i = 1; i < steps; i++)
        step(rank, size, milliseconds);
    if (rank == 0) {
        printf("%ld steps done\n", steps);
        fflush(stdout);
    }
    if (gate != NULL)
        await(gate, "end");
    MPI_Finalize();
    return 0;
}
