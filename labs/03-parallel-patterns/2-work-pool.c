/*
 * Stage 3.2: work pool. Rank 0 calls `manage`, and every other rank calls `work`; there is at
 * least one of those. Only workers call render_row, and each row is rendered once. Row r belongs
 * at picture[r * width]. Both functions must return when the picture is complete.
 *
 * The rule: a worker gets its next row only after its last result has come in, and the manager
 * serves whichever worker finishes first.
 */
#include "lab.h"

void manage(int rows, int width, int *picture)
{
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Your code goes here. */
}

void work(int width)
{
    /* And here. */
}
