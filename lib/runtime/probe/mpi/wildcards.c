/*
 * In strict mode the seed chooses a wildcard's sender. A long seed names it (trace/choices.h).
 * Otherwise the rank waits for the others to come to rest, and then serves all whose messages have
 * come, in the seed's order, before it waits again. So a pool's workers still work side by side.
 */
#include "probe/mpi/probe.h"
#include "probe/mpi/rest.h"
#include "trace/choices.h"

#include <ranklab/random.h>
#include <stdlib.h>

/* The senders, by their ranks in the communicator, that are still to be served. */
static struct {
    uint64_t channel;
    int tag;
    int count;
    int sources[RL_MAX_RANKS];
} this_round;

/* A poll that finds nothing has no number of its own, so one may be asked about many times. */
static int named_source(const struct rl_group *group, uint64_t number)
{
    static const char *list;
    static uint64_t read;
    static int sender;
    if (read == 0)
        list = rl_choices_of(getenv(RL_ENV_CHOICES), rl_own_block->setup.rank);
    for (; read < number; read++)
        sender = rl_next_choice(&list);
    for (int source = 0; sender != RL_FREE_CHOICE && source < group->size; source++)
        if (group->world[source] == sender)
            return source;
    return MPI_ANY_SOURCE;
}

static bool has_come(int source, int tag, MPI_Comm comm)
{
    int found = false;
    PMPI_Iprobe(source, tag, comm, &found, MPI_STATUS_IGNORE);
    return found;
}

static int next_in_round(uint64_t number, MPI_Comm comm)
{
    const struct rl_block_setup *setup = &rl_own_block->setup;
    const uint64_t draw = rl_mix(rl_mix(setup->chance, (uint64_t)setup->rank), number);
    while (this_round.count > 0) {
        int *drawn = &this_round.sources[draw % (uint64_t)this_round.count];
        const int source = *drawn;
        *drawn = this_round.sources[--this_round.count];
        if (has_come(source, this_round.tag, comm))
            return source;
    }
    return MPI_ANY_SOURCE;
}

static void begin_round(const struct rl_group *group, int tag, MPI_Comm comm)
{
    rl_await_rest(comm);
    this_round.channel = group->channel;
    this_round.tag = tag;
    this_round.count = 0;
    for (int source = 0; source < group->size && this_round.count < RL_MAX_RANKS; source++)
        if (has_come(source, tag, comm))
            this_round.sources[this_round.count++] = source;
}

static int drawn_source(const struct rl_group *group, int tag, MPI_Comm comm, uint64_t number,
                        enum rl_choice choice)
{
    if (this_round.channel == group->channel && this_round.tag == tag) {
        const int source = next_in_round(number, comm);
        if (source != MPI_ANY_SOURCE)
            return source;
    }
    int found = true;
    if ((choice == RL_CHOOSE_TO_WAIT
             ? PMPI_Probe(MPI_ANY_SOURCE, tag, comm, MPI_STATUS_IGNORE)
             : PMPI_Iprobe(MPI_ANY_SOURCE, tag, comm, &found, MPI_STATUS_IGNORE)) != MPI_SUCCESS)
        return MPI_ANY_SOURCE;
    if (!found && choice == RL_CHOOSE_TO_POLL)
        return MPI_UNDEFINED;
    begin_round(group, tag, comm);
    return next_in_round(number, comm);
}

int rl_choose_source(struct rl_pending *receive, const struct rl_group *group, MPI_Comm comm,
                     enum rl_choice choice)
{
    /* Another thread could take the chosen message. */
    if (group->size < 2 || rl_mpi_is_threaded)
        return MPI_ANY_SOURCE;
    const bool is_started = choice != RL_CHOOSE_TO_POLL;
    const uint64_t number = is_started ? receive->op.sequence : rl_own_block->tables.wildcards + 1;
    int source = named_source(group, number);
    if (source == MPI_ANY_SOURCE)
        source = drawn_source(group, (int)receive->op.tag, comm, number, choice);
    if (is_started && source != MPI_ANY_SOURCE)
        rl_narrow(receive, group->world[source]);
    return source;
}
