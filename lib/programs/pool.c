/*
 * The Mandelbrot set, with its rows dealt out in fixed blocks or from a pool that rank 0 keeps:
 *
 *     ranklab scale --machine infiniband -n 1,5,9,17,33 --versus 'lib/programs/pool.c blocks'
 * lib/programs/pool.c
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum {
    ROWS = 512,
    COLUMNS = 1024,
    MOST_STEPS = 400
};

static long steps_in_row(int row)
{
    long total = 0;
    for (int column = 0; column < COLUMNS; column++) {
        const double real = 3.0 * column / COLUMNS - 2, imaginary = 3.0 * row / ROWS - 1.5;
        double x = 0, y = 0;
        for (int step = 0; step < MOST_STEPS && x * x + y * y < 4; step++, total++) {
            const double next = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next;
        }
    }
    return total;
}

/* Whoever reports first gets the next row, and in the end each gets one that is past the last. */
static void deal_rows(int workers)
{
    for (int row = 0; row < ROWS + workers; row++) {
        MPI_Status status;
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        MPI_Send(&row, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
}

static int ask_for_row(void)
{
    int row;
    MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, &row, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return row;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const double start = MPI_Wtime();
    long own = 0, total;
    if (ranks == 1 || (argc > 1 && strcmp(argv[1], "blocks") == 0))
        for (int row = rank * ROWS / ranks; row < (rank + 1) * ROWS / ranks; row++)
            own += steps_in_row(row);
    else if (rank == 0)
        deal_rows(ranks - 1);
    else
        for (int row; (row = ask_for_row()) < ROWS;)
            own += steps_in_row(row);
    MPI_Reduce(&own, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%ld steps in %.9f s\n", total, MPI_Wtime() - start);
    MPI_Finalize();
}
