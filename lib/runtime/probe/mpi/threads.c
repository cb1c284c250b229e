/* The thread level that MPI has granted: what it means for the probe, and who may call. */
#include "probe/mpi/thread_races.h"

#include <pthread.h>
#include <string.h>

__attribute__((weak)) int omp_in_parallel(void);

bool rl_mpi_checks_threads;
bool rl_mpi_is_threaded;
pthread_mutex_t rl_order_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_t main_thread;
static int level;

void rl_threads_begin(void)
{
    main_thread = pthread_self();
    PMPI_Query_thread(&level);
    rl_mpi_is_threaded = level == MPI_THREAD_MULTIPLE;
    rl_mpi_checks_threads = rl_strict();
    if (rl_mpi_is_threaded)
        rl_raise_flags(RL_STATE_THREAD_MULTIPLE);
    /* At any lower level, a rank with one thread blocked in MPI can send nothing more. */
    if (level >= MPI_THREAD_SERIALIZED) {
        rl_raise_flags(RL_STATE_THREADED);
        rl_watch_blocked_threads();
    }
    if (rl_detects_races())
        rl_thread_races_begin(level);
}

static void require_own_turn(uint32_t site)
{
    const volatile struct rl_block_tables *tables = &rl_own_block->tables;
    /* In a callback this thread is the one that is in a call. */
    for (uint32_t i = 0;
         rl_current_call() == NULL && i < tables->thread_count && i < RL_BLOCK_THREADS; i++) {
        const struct rl_thread_call other = tables->threads[i];
        /* Only a call that waits is sure to be MPI's. */
        if (other.site != 0 && other.wait != RL_WAIT_NONE)
            rl_reportf((struct rl_report){.kind = rl_out_of_turn.kind,
                                          .advice = rl_out_of_turn.advice,
                                          .site = site,
                                          .other_site = other.site,
                                          .other_note = rl_out_of_turn.note},
                       "%s", rl_out_of_turn.message);
    }
}

void rl_check_calling_thread(const char *name, uint32_t site)
{
    const bool is_main = pthread_equal(pthread_self(), main_thread);
    if (!is_main && level < MPI_THREAD_SERIALIZED)
        rl_refuse(site, "call-order",
                  "At this level only the thread that started MPI may call it. Move the call out "
                  "of the parallel region, or put it under `#pragma omp master`: `single` and "
                  "`critical` may be any thread. MPI_Init_thread can ask for a higher level.",
                  "a second thread calls MPI, which was started with %s",
                  level == MPI_THREAD_SINGLE ? "MPI_THREAD_SINGLE" : "MPI_THREAD_FUNNELED");
    if (!is_main && strcmp(name, "MPI_Finalize") == 0)
        rl_refuse(site, "call-order",
                  "Call it after the parallel region, or once the other threads are joined.",
                  "MPI_Finalize is called by another thread than the one that started MPI");
    if (level == MPI_THREAD_SINGLE && omp_in_parallel != NULL && omp_in_parallel())
        rl_refuse(site, "call-order",
                  "MPI_Init promises that there is only one thread. Start with MPI_Init_thread, "
                  "and ask for MPI_THREAD_FUNNELED if only the main thread calls MPI.",
                  "MPI is called in a parallel region, but was started with MPI_THREAD_SINGLE");
    if (level == MPI_THREAD_SERIALIZED)
        require_own_turn(site);
    if (rl_detects_races())
        rl_state_call(name, site);
}
