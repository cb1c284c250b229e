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

/* The second thread waits for the first by a relaxed flag, which orders nothing. */
static void one_by_one(void (*first)(void), void (*second)(void))
{
    int flag = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        first();
        __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
    } else {
        while (!__atomic_load_n(&flag, __ATOMIC_RELAXED))
            usleep(100);
        second();
    }
}

static void make_type(void)
{
    MPI_Datatype type;
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_free(&type);
}

static void probe(void)
{
    MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void receive(void)
{
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void finalize(void)
{
    MPI_Finalize(); /* <finalize_elsewhere> */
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
    else if (strcmp(argv[1], "one_by_one") == 0)
        one_by_one(make_type, make_type);
    else if (strcmp(argv[1], "finalize_elsewhere") == 0)
        one_by_one(make_type, finalize);
    else if (strcmp(argv[1], "probe_and_receive") == 0 && rank == 0)
        MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
    else if (strcmp(argv[1], "probe_and_receive") == 0)
        one_by_one(probe, receive);
    else
        crash_together(NULL);
    MPI_Finalize();
    return 0;
}
