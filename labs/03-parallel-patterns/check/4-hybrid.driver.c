#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

_Static_assert((int)BINS == BIN_COUNT, "the judge cannot include lab.h");

int bin_of(int value)
{
    count_call();
    return value / VALUES_PER_BIN;
}

int main(void)
{
    start_mpi();
    int started, level = MPI_THREAD_SINGLE;
    MPI_Initialized(&started);
    if (started)
        MPI_Query_thread(&level);
    fix_team();
    while (rl_next_case()) {
        *rl_ints("allows_threads") = level >= MPI_THREAD_FUNNELED;
        histogram(rl_ints("values"), (int)rl_count("values"), rl_ints("bins"));
    }
    if (started)
        MPI_Finalize();
    return 0;
}
