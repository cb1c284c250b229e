/* Keeps a long double in each kind of memory that MPI allocates. An argument misplaces one. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, unit;
    long double *own, *shared, *plain, *first;
    MPI_Aint bytes = 2 * sizeof(long double);
    MPI_Win windows[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &own, &windows[0]);
    MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &windows[1]);
    MPI_Alloc_mem(bytes, MPI_INFO_NULL, &plain);
    MPI_Win_shared_query(windows[1], 0, &bytes, &unit, &first);
    own[1] = 1;
    shared[0] = 2;
    plain[1] = 3;
    if (rank == 1)
        first[1] = 4;
    if (argc > 1)
        *(long double *)((char *)own + 4) = 5; /* <misplaced> */
    MPI_Free_mem(plain);
    MPI_Win_free(&windows[1]);
    MPI_Win_free(&windows[0]);
    MPI_Finalize();
}
