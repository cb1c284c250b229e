/* Messages round a ring: one far larger than all that ranklab itself sends, or many small ones. */
#include "../../cli/programs/scenario.h"

enum {
    BULK_BYTES = 20000000,
    LAPS = 200
};

SCENARIO(bulk)
{
    static char out[BULK_BYTES], in[BULK_BYTES];
    MPI_Sendrecv(out, BULK_BYTES, MPI_BYTE, right, 0, in, BULK_BYTES, MPI_BYTE, left, 0, WORLD,
                 IGNORE);
}

/* Each message's tag is its number. */
SCENARIO(laps)
{
    int token = 0;
    for (int tag = 0; tag < LAPS * size; tag++) {
        if (tag % size == rank)
            MPI_Send(&token, 1, MPI_INT, right, tag, WORLD);
        else if (tag % size == left)
            MPI_Recv(&token, 1, MPI_INT, left, tag, WORLD, IGNORE);
    }
}
