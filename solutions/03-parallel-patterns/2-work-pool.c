/*
 * Stage 3.2: work pool. Rank 0 calls `manage`, and every other rank calls `work`; there is at
 * least one of those. Only workers call render_row, and each row is rendered once. Row r belongs
 * at picture[r * width]. Both functions must return when the picture is complete.
 *
 * The rule: a worker gets its next row only after its last result has come in, and the manager
 * serves whichever worker finishes first.
 */
#include "lab.h"

//> begin
enum {
    NO_MORE = -1
};

/* Sends a worker the next row or, if none is left, home. Returns how many rows that gave out. */
static int assign(int worker, int *next, int rows)
{
    const int row = *next < rows ? (*next)++ : NO_MORE;
    MPI_Send(&row, 1, MPI_INT, worker, 0, MPI_COMM_WORLD);
    return row != NO_MORE;
}

//> end
void manage(int rows, int width, int *picture)
{
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    //> begin
    int next = 0, busy = 0;
    for (int worker = 1; worker < size; worker++)
        busy += assign(worker, &next, rows);

    /* Every result is answered, so every worker is told to stop exactly once. */
    int *pixels = malloc(width * sizeof *pixels);
    while (busy > 0) {
        MPI_Status status;
        MPI_Recv(pixels, width, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        memcpy(&picture[status.MPI_TAG * width], pixels, width * sizeof *pixels);
        busy--;
        busy += assign(status.MPI_SOURCE, &next, rows);
    }
    free(pixels);
    //| /* Your code goes here. */
    //> end
}

void work(int width)
{
    //> begin
    int *pixels = malloc(width * sizeof *pixels);
    for (;;) {
        int row;
        MPI_Recv(&row, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (row == NO_MORE)
            break;
        render_row(row, pixels);
        /* The tag tells the manager which row this is. */
        MPI_Send(pixels, width, MPI_INT, 0, row, MPI_COMM_WORLD);
    }
    free(pixels);
    //| /* And here. */
    //> end
}
