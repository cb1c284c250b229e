/* Goes round the ring of stage 1.4 slowly enough to follow. Usage: ring-demo [LAPS] */
#include "demo.h"

#include "../../labs/01-mpi-hello/lab.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    DEFAULT_LAPS = 8,
    QUICK_NANOSECONDS = 200 * 1000 * 1000,
    SLOW_NANOSECONDS = 900 * 1000 * 1000,
};

static int rank, size;

/* The ranks take turns at being slow, and the delay can be seen to travel round the ring. */
void pretend_to_work(void)
{
    static int step;
    const int slow_rank = step++ / 2 * 3 % size;
    nanosleep(&(struct timespec){0, rank == slow_rank ? SLOW_NANOSECONDS : QUICK_NANOSECONDS},
              NULL);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const long laps = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_LAPS;
    for (int lap = 1; lap <= laps; lap++) {
        const int sum = ring_sum(lap * rank);
        if (rank == 0)
            printf("lap %d: the sum is %d\n", lap, sum);
        fflush(stdout);
    }
    MPI_Finalize();
    return 0;
}
