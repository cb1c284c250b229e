/*
 * Stage 1.1: hello. This one is solved; read it, then change it and see what happens.
 *
 * Several copies of this program start at once. Each copy is a *rank*, with memory of its own,
 * so the only way for one rank to learn anything from another is a message.
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv); /* join the other ranks */

    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank); /* which one am I? 0, 1, ... */
    MPI_Comm_size(MPI_COMM_WORLD, &size); /* how many are there? */

    /* Every rank runs the same code, and uses its number to choose its part. */
    char greeting[32] = "";
    if (rank != 0) {
        snprintf(greeting, sizeof greeting, "hello from rank %d", rank);
        /* Send these 32 chars to rank 0, with tag 0. */
        MPI_Send(greeting, 32, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    } else {
        printf("rank 0 is listening to %d others\n", size - 1);
        for (int sender = 1; sender < size; sender++) {
            MPI_Recv(greeting, 32, MPI_CHAR, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            printf("%s\n", greeting);
        }
    }

    MPI_Finalize(); /* leave together */
    return 0;
}
