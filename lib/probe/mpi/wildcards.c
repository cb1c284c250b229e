/* Under --strict, the seed chooses among the messages that a wildcard could take. */
#include "base/clock.h"
#include "probe/core/directory.h"
#include "probe/mpi/probe.h"

#include <ranklab/random.h>

/* The second bound keeps a manager with many messages and one busy worker from timing out. */
#define LONGEST_HOLD (50 * RL_MILLISECOND)
#define ALL_HOLDS (500 * RL_MILLISECOND)

/* A sum that moves with any call of the others, or 0 unless all of them are blocked. */
static uint64_t blocked_calls(const struct rl_group *group)
{
    uint64_t sum = 1;
    for (int rank = 0; rank < group->size; rank++) {
        if (rank == group->rank || group->world[rank] < 0)
            continue;
        const volatile struct rl_block *block = rl_block_of(group->world[rank]);
        if (!block->exited && block->tables.threads[0].wait == RL_WAIT_NONE)
            return 0;
        sum += block->last_id;
    }
    return sum;
}

static void hold(const struct rl_group *group, int tag, MPI_Comm comm)
{
    static uint64_t spent;
    const uint64_t start = rl_now();
    uint64_t before = 0, held = 0;
    while (held < LONGEST_HOLD && spent + held < ALL_HOLDS) {
        const uint64_t calls = blocked_calls(group);
        int found;
        PMPI_Iprobe(MPI_ANY_SOURCE, tag, comm, &found, MPI_STATUS_IGNORE); /* for progress */
        if (calls != 0 && calls == before)
            break;
        before = calls;
        rl_sleep(100 * RL_MICROSECOND);
        held = rl_now() - start;
    }
    spent += held;
}

int rl_choose_source(const struct rl_group *group, int tag, MPI_Comm comm)
{
    static uint64_t draws;
    MPI_Status first;
    /* Another thread could take the chosen message. */
    if (group->size < 2 || (rl_own_block->tables.state.flags & RL_STATE_THREADED) ||
        PMPI_Probe(MPI_ANY_SOURCE, tag, comm, &first) != MPI_SUCCESS)
        return MPI_ANY_SOURCE;
    hold(group, tag, comm);
    const struct rl_block_setup *setup = &rl_own_block->setup;
    const uint64_t draw = rl_mix(rl_mix(setup->chance, (uint64_t)setup->rank), draws++);
    int order[RL_MAX_RANKS] = {0}, left = group->size < RL_MAX_RANKS ? group->size : RL_MAX_RANKS;
    for (int rank = 0; rank < left; rank++)
        order[rank] = rank;
    for (; left > 0; left--) {
        int found = 0, *source = &order[rl_mix(draw, (uint64_t)left) % (uint64_t)left];
        PMPI_Iprobe(*source, tag, comm, &found, MPI_STATUS_IGNORE);
        if (found)
            return *source;
        *source = order[left - 1];
    }
    return first.MPI_SOURCE;
}
