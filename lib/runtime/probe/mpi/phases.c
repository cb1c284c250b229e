#include "probe/mpi/phases.h"

static uint64_t number;
static _Atomic uint64_t discounted; /* of the rank's progress: earlier phases', and lone steps */
static bool is_in_a_record;
static bool has_unseen_contacts;

static uint64_t progress(void)
{
    return __atomic_load_n(&rl_own_block->tables.state.progress, __ATOMIC_RELAXED);
}

/* Where contacts may go unseen, one is supposed between any two looks. */
static uint64_t count_contacts(void)
{
    static _Atomic uint64_t supposed;
    if (has_unseen_contacts || (rl_own_block->tables.state.flags & RL_STATE_THREADED))
        return progress() + ++supposed;
    return progress() - discounted;
}

struct rl_phase rl_phase_now(void)
{
    is_in_a_record = true;
    return (struct rl_phase){number, count_contacts()};
}

void rl_end_phase(void)
{
    rl_discount_contacts(2); /* the collective's own start and finish */
    if (is_in_a_record) {
        struct rl_phase_end_record end = {RL_HEAD(RL_REC_PHASE_END, end), number, count_contacts()};
        rl_deliver(&end.head);
    }
    is_in_a_record = false;
    number++;
    discounted = progress();
}

void rl_discount_contacts(unsigned count)
{
    discounted += count;
}

void rl_expect_unseen_contacts(void)
{
    has_unseen_contacts = true;
}
