/*
 * Rank 0 fills the file named by the argument, and behind a bare barrier each rank writes its share
 * over that. Then each asks for more than is left.
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size, values[64] = {0};
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    if (rank == 0)
        MPI_File_write(file, values, 4 * size, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    values[0] = rank + 1;
    MPI_File_write_at_all(file, 16 * rank, values, 4, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_read_at(file, 16 * (size - 1), values, 64, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Finalize();
}
