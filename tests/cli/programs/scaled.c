/* For ranklab scale. Notes each run in the file `runs`, and fails on as many ranks as it is told.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc > 1 && size == atoi(argv[1])) {
        puts("last words");
        MPI_Recv(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0) {
        FILE *runs = fopen("runs", "a");
        fprintf(runs, "%d ", size);
        fclose(runs);
        puts("chatter");
    }
    /* Only the last rank is slow, so a time that left any rank out would be too short. */
    if (rank == size - 1)
        usleep(120000 / size);
    MPI_Finalize();
    return 0;
}
