/* MPI with OpenMP threads. The first argument names a scenario, and the second a thread level. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Declared here, since the linter's compiler may have no <omp.h>. */
int omp_get_thread_num(void);

#define WORLD MPI_COMM_WORLD

static int rank;

static void swap_from(int thread)
{
    int mine = rank, theirs = -1;
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() == thread) {
        MPI_Request request;
        MPI_Irecv(&theirs, 1, MPI_INT, 1 - rank, 0, WORLD, &request); /* <second_thread> */
        MPI_Send(&mine, 1, MPI_INT, 1 - rank, 0, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    if (theirs != 1 - rank)
        abort();
}

/* Each rank has a thread in MPI_Recv for longer than a stall takes to be noticed. */
static void listen_while_working(void)
{
    int mine = rank, theirs;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        MPI_Recv(&theirs, 1, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    } else {
        sleep(3);
        MPI_Send(&mine, 1, MPI_INT, 1 - rank, 0, WORLD); /* <listener> */
    }
}

static void crash_together(int *nothing)
{
#pragma omp parallel num_threads(8)
    {
#pragma omp barrier
        nothing[omp_get_thread_num()] = 1; /* <crash_together> */
    }
}

int main(int argc, char **argv)
{
    const char *const names[] = {"single", "funneled", "serialized", "multiple"};
    const int levels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                          MPI_THREAD_MULTIPLE};
    int level = 0, provided;
    while (argc > 2 && level < 3 && strcmp(argv[2], names[level]) != 0)
        level++;
    MPI_Init_thread(&argc, &argv, levels[level], &provided);
    MPI_Comm_rank(WORLD, &rank);
    if (strcmp(argv[1], "main_thread") == 0)
        swap_from(0);
    else if (strcmp(argv[1], "second_thread") == 0)
        swap_from(1);
    else if (strcmp(argv[1], "listener") == 0)
        listen_while_working();
    else
        crash_together(NULL);
    MPI_Finalize();
    return 0;
}
