/*
 * Stage 1.2: who am I. Write a whole MPI program in which every rank prints one line:
 *
 *     rank 2 of 4 on HOST
 *
 * with its own rank, the number of ranks, and the name of the machine that it runs on.
 */
//> begin
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);

    int rank, size, length;
    char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_processor_name(host, &length);
    printf("rank %d of %d on %s\n", rank, size, host);

    MPI_Finalize();
    return 0;
}
//|
//| /* Your #include lines go here. */
//|
//| int main(int argc, char **argv)
//| {
//|     /* Your code goes here. */
//|     return 0;
//| }
//> end
