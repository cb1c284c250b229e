#include "common.h"

int main(void)
{
    while (rl_next_case()) {
        int rank, ranks;
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        systolic(rank, ranks, rl_int("s"), rl_doubles("a"), rl_doubles("b"), rl_doubles("c"));
    }
    return 0;
}
