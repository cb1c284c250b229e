/*
 * Times an allreduce of doubles. Usage: allreduces mpi|all BYTES...
 * Prints "NAME, BYTES<TAB>SECONDS" for MPI's and, with `all`, for each of the reference library's.
 */
#include <mpi.h>
#include <ranklab/coll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BY_MPI = -1,
    REPEATS = 2 /* after one that warms the caches and sets the algorithm up */
};

static rl_coll *coll;
static int rank, ranks;

static void time_allreduce(const char *name, int algorithm, int count)
{
    double *input = calloc(2 * (size_t)count, sizeof *input), *output = input + count, seconds = 0;
    for (int i = 0; i < count; i++)
        input[i] = 1;
    for (int repeat = -1; repeat < REPEATS; repeat++) {
        if (repeat == 0) {
            MPI_Barrier(MPI_COMM_WORLD);
            seconds = -MPI_Wtime();
        }
        if (algorithm == BY_MPI)
            MPI_Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        else if (rl_coll_allreduce(coll, input, output, (size_t)count, RL_ELEMENT_DOUBLE,
                                   RL_REDUCE_SUM, (rl_algorithm)algorithm) != RL_OK)
            exit(EXIT_FAILURE);
    }
    seconds += MPI_Wtime();
    if (output[count - 1] != ranks)
        exit(EXIT_FAILURE);
    free(input);
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s, %zu B\t%.9f\n", name, (size_t)count * sizeof(double), seconds / REPEATS);
}

int main(int argc, char **argv)
{
    rl_comm *comm = NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc < 2 ||
        (strcmp(argv[1], "all") == 0 &&
         (rl_comm_open(&rl_backend_ucp, &comm) != RL_OK || rl_coll_open(comm, 0, &coll) != RL_OK)))
        return EXIT_FAILURE;
    for (int i = 2; i < argc; i++) {
        const int count = (int)(strtoul(argv[i], NULL, 10) / sizeof(double));
        time_allreduce("MPI", BY_MPI, count);
        if (coll == NULL)
            continue;
        time_allreduce("doubling", RL_ALGORITHM_DOUBLING, count);
        time_allreduce("auto", RL_ALGORITHM_AUTO, count);
    }
    if (coll != NULL) {
        rl_coll_close(coll);
        rl_comm_close(comm);
    }
    MPI_Finalize();
}
