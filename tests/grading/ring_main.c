/* An instructor's own main for stage 1.4. */
#include <mpi.h>

int ring_sum(int value);

int main(int argc, char **argv)
{
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int sum = ring_sum(2);
    MPI_Finalize();
    return sum != 2 * size;
}
