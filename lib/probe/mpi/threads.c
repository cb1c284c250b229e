/* What the thread level that MPI has granted means for the probe. */
#include "probe/mpi/probe.h"

#include <pthread.h>

bool rl_mpi_is_funneled;
static pthread_t main_thread;
static int level;

void rl_threads_begin(void)
{
    main_thread = pthread_self();
    PMPI_Query_thread(&level);
    rl_mpi_is_funneled = rl_strict() && level <= MPI_THREAD_FUNNELED;
    /* At any lower level, a rank with one thread blocked in MPI can send nothing more. */
    if (level == MPI_THREAD_MULTIPLE)
        rl_raise_flags(RL_STATE_UNMODELLED | RL_STATE_THREADED);
}

void rl_require_main_thread(uint32_t site)
{
    if (!pthread_equal(pthread_self(), main_thread))
        rl_refuse(site, "call-order",
                  "At this level only the thread that started MPI may call it. Move the call out "
                  "of the parallel region, or put it under `#pragma omp master`: `single` and "
                  "`critical` may be any thread. MPI_Init_thread can ask for a higher level.",
                  "a second thread calls MPI, which was started with %s",
                  level == MPI_THREAD_SINGLE ? "MPI_THREAD_SINGLE" : "MPI_THREAD_FUNNELED");
}
