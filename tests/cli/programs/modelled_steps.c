/* Each rank sleeps for its share of argv[1] microseconds. Then they print in turn, downwards. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef SLOWDOWN
#define SLOWDOWN 1
#endif

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    usleep((useconds_t)(SLOWDOWN * strtol(argv[1], NULL, 10) / ranks));
    for (int turn = 0; turn < 2 * ranks; turn++) {
        if (rank == ranks - 1 - turn % ranks)
            printf("turn %d\n", turn);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
