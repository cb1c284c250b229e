/* Under --strict, the seed chooses among the messages that a wildcard could take. */
#include "base/clock.h"
#include "probe/core/directory.h"
#include "probe/mpi/probe.h"

#include <ranklab/random.h>

/* The second bound keeps a manager with many messages and one busy worker from timing out. */
#define LONGEST_HOLD (50 * RL_MILLISECOND)
#define ALL_HOLDS (500 * RL_MILLISECOND)
#define CALM_BEFORE_POSTING (5 * RL_MILLISECOND)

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

/* The others must stand still for `calm`: one that is just leaving a barrier looks blocked too. */
static void hold(const struct rl_group *group, int tag, MPI_Comm comm, uint64_t calm)
{
    static uint64_t spent;
    const uint64_t start = rl_now();
    uint64_t before = 0, held = 0, changed = 0;
    while (held < LONGEST_HOLD && spent + held < ALL_HOLDS) {
        const uint64_t calls = blocked_calls(group);
        int found;
        PMPI_Iprobe(MPI_ANY_SOURCE, tag, comm, &found, MPI_STATUS_IGNORE); /* for progress */
        if (calls == 0 || calls != before)
            changed = held;
        else if (held - changed >= calm)
            break;
        before = calls;
        rl_sleep(100 * RL_MICROSECOND);
        held = rl_now() - start;
    }
    spent += held;
}

/* False if there is nothing to choose among. */
static bool gather_candidates(const struct rl_group *group, int tag, MPI_Comm comm,
                              enum rl_choice choice)
{
    int found = true;
    if ((choice == RL_CHOOSE_TO_WAIT
             ? PMPI_Probe(MPI_ANY_SOURCE, tag, comm, MPI_STATUS_IGNORE)
             : PMPI_Iprobe(MPI_ANY_SOURCE, tag, comm, &found, MPI_STATUS_IGNORE)) != MPI_SUCCESS ||
        (!found && choice == RL_CHOOSE_TO_POLL))
        return false;
    /* Other ranks that hold a receive must not wait for this one. It awaits no operation. */
    if (choice == RL_CHOOSE_TO_POST)
        rl_block_on_awaited(RL_WAIT_ALL);
    hold(group, tag, comm, found ? 0 : CALM_BEFORE_POSTING);
    if (choice == RL_CHOOSE_TO_POST)
        rl_block_on_awaited(RL_WAIT_NONE);
    return true;
}

int rl_choose_source(const struct rl_group *group, int tag, MPI_Comm comm, enum rl_choice choice)
{
    static uint64_t draws;
    /* Another thread could take the chosen message. */
    if (group->size < 2 || rl_mpi_is_threaded || !gather_candidates(group, tag, comm, choice))
        return MPI_ANY_SOURCE;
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
    return MPI_ANY_SOURCE;
}
