/*
 * The communication of well-known programs, with a sleep for each stretch of computing, so that
 * SimGrid and ranklab can be given the same. Prints "NAME<TAB>SECONDS" for each.
 * It needs a square of ranks.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

enum {
    BLOCK = 256 * 1024,
    STEPS = 4
};

static int rank, ranks, side, row, column;
static char *out, *in;

static int at(int down, int right)
{
    return (row + side + down) % side * side + (column + side + right) % side;
}

static void stencil(void)
{
    const int peers[4] = {at(0, 1), at(0, -1), at(1, 0), at(-1, 0)}, bytes = 16 * 1024;
    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[8];
        for (int i = 0; i < 4; i++) {
            MPI_Irecv(in + (size_t)i * bytes, bytes, MPI_BYTE, peers[i], i ^ 1, WORLD,
                      &requests[i]);
            MPI_Isend(out, bytes, MPI_BYTE, peers[i], i, WORLD, &requests[4 + i]);
        }
        MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
        usleep(40 + (unsigned)(rank * 7 + step * 13) % 20);
    }
}

static void cannon(void)
{
    MPI_Sendrecv(out, BLOCK, MPI_BYTE, at(0, -row), 0, in, BLOCK, MPI_BYTE, at(0, row), 0, WORLD,
                 IGNORE);
    MPI_Sendrecv(out, BLOCK, MPI_BYTE, at(-column, 0), 0, in, BLOCK, MPI_BYTE, at(column, 0), 0,
                 WORLD, IGNORE);
    for (int step = 0; step < STEPS; step++) {
        usleep(200);
        MPI_Sendrecv(out, BLOCK, MPI_BYTE, at(0, -1), 0, in, BLOCK, MPI_BYTE, at(0, 1), 0, WORLD,
                     IGNORE);
        MPI_Sendrecv(out, BLOCK, MPI_BYTE, at(-1, 0), 0, in, BLOCK, MPI_BYTE, at(1, 0), 0, WORLD,
                     IGNORE);
    }
}

static MPI_Comm along_row, along_column;

static void summa(void)
{
    for (int step = 0; step < STEPS; step++) {
        MPI_Bcast(in, BLOCK, MPI_BYTE, step % side, along_row);
        MPI_Bcast(in, BLOCK, MPI_BYTE, step % side, along_column);
        usleep(200);
    }
}

static void conjugate_gradients(void)
{
    for (int step = 0; step < STEPS; step++) {
        MPI_Sendrecv(out, 4096, MPI_BYTE, (rank + 1) % ranks, 0, in, 4096, MPI_BYTE,
                     (rank + ranks - 1) % ranks, 0, WORLD, IGNORE);
        usleep(20);
        MPI_Allreduce(out, in, 2, MPI_DOUBLE, MPI_SUM, WORLD);
    }
}

static void transpose(void)
{
    const int bytes = 8 * BLOCK / ranks;
    usleep(500);
    MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
}

static void wavefront(void)
{
    for (int step = 0; step < 4 * STEPS; step++) {
        MPI_Recv(in, 2048, MPI_BYTE, row > 0 ? at(-1, 0) : MPI_PROC_NULL, 0, WORLD, IGNORE);
        MPI_Recv(in, 2048, MPI_BYTE, column > 0 ? at(0, -1) : MPI_PROC_NULL, 0, WORLD, IGNORE);
        usleep(10);
        MPI_Send(out, 2048, MPI_BYTE, row < side - 1 ? at(1, 0) : MPI_PROC_NULL, 0, WORLD);
        MPI_Send(out, 2048, MPI_BYTE, column < side - 1 ? at(0, 1) : MPI_PROC_NULL, 0, WORLD);
    }
}

static void work_pool(void)
{
    const int tasks = 4 * ranks;
    int task = 0;
    for (; rank == 0 && task < tasks + ranks - 1; task++) {
        MPI_Status status;
        MPI_Recv(in, 8192, MPI_BYTE, MPI_ANY_SOURCE, 1, WORLD, &status);
        MPI_Send(&task, 1, MPI_INT, status.MPI_SOURCE, 1, WORLD);
    }
    while (rank > 0) {
        MPI_Sendrecv(out, 8192, MPI_BYTE, 0, 1, &task, 1, MPI_INT, 0, 1, WORLD, IGNORE);
        if (task >= tasks)
            break;
        usleep(100 + (unsigned)task * 397 % 900);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } skeletons[] = {{"stencil", stencil},     {"cannon", cannon},
                     {"summa", summa},         {"cg", conjugate_gradients},
                     {"transpose", transpose}, {"wavefront", wavefront},
                     {"pool", work_pool}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    side = (int)lround(sqrt(ranks));
    row = rank / side;
    column = rank % side;
    out = calloc(8, BLOCK);
    in = calloc(8, BLOCK);
    MPI_Comm_split(WORLD, row, column, &along_row);
    MPI_Comm_split(WORLD, column, row, &along_column);
    for (size_t i = 0; i < sizeof skeletons / sizeof *skeletons; i++) {
        /* All start at one time, which no barrier would see to. */
        const double start = 1 + (double)i;
        usleep((useconds_t)((start - MPI_Wtime()) * 1e6));
        skeletons[i].run();
        double took = MPI_Wtime() - start;
        usleep(100000);
        MPI_Allreduce(MPI_IN_PLACE, &took, 1, MPI_DOUBLE, MPI_MAX, WORLD);
        if (rank == 0)
            printf("%s\t%.9f\n", skeletons[i].name, took);
    }
    MPI_Comm_free(&along_row);
    MPI_Comm_free(&along_column);
    free(out);
    free(in);
    MPI_Finalize();
}
