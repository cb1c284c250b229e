/*
 * A program to try with `ranklab scale`, of which a chosen percentage cannot be shared out:
 *
 *     ranklab scale -n 1,2,4 lib/programs/amdahl.c 20
 *     ranklab scale -n 1,2,4 lib/programs/amdahl.c 20 weak
 *
 * With `weak`, the parallel part grows with the number of ranks, as Gustafson supposed.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS_PER_PERCENT = 3000000
};

/* Each step needs the one before, so the time is in proportion to the steps. */
static double work(double x, long steps)
{
    for (long i = 0; i < steps; i++)
        x = 3.9 * x * (1 - x);
    return x;
}

int main(int argc, char **argv)
{
    char *end = "";
    const long percent = argc > 1 ? strtol(argv[1], &end, 10) : 20;
    const int weak = argc > 2 && strcmp(argv[2], "weak") == 0;
    if (*end != '\0' || percent < 0 || percent > 100 || argc > 2 + weak) {
        fputs("usage: amdahl [SERIAL-PERCENT [weak]]\n", stderr);
        return 2;
    }
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* The serial part: all wait for rank 0, as if it were reading their input. */
    double start = rank == 0 ? work(0.3, percent * STEPS_PER_PERCENT) : 0;
    MPI_Bcast(&start, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);

    const long steps = (100 - percent) * STEPS_PER_PERCENT;
    double own = work(start / (rank + 1), weak ? steps : steps / size), sum;
    MPI_Reduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%g\n", sum);
    MPI_Finalize();
    return 0;
}
