/* One allreduce, for seeing which layers carry it. Lab 15's lesson runs it by hand. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("the ranks add up to %d\n", sum);
    MPI_Finalize();
    return 0;
}
