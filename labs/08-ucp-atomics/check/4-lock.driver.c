#include "common.h"

enum {
    LOCK,
    BALANCE,
    INSIDE
};

static uint64_t add(const rl_rig *rig, struct remote words, int index, int64_t amount)
{
    uint64_t old = 0;
    const ucp_request_param_t options = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE |
                                                         UCP_OP_ATTR_FIELD_REPLY_BUFFER,
                                         .datatype = ucp_dt_make_contig(sizeof old),
                                         .reply_buffer = &old};
    wait_for(rig->worker,
             ucp_atomic_op_nbx(words.endpoint, UCP_ATOMIC_OP_ADD, &amount, 1,
                               words.address + index * sizeof old, words.key, &options));
    return old;
}

static void deposit(const rl_rig *rig, struct remote words, uint64_t me)
{
    const uint64_t address = words.address + BALANCE * sizeof(uint64_t);
    uint64_t balance = 0;
    rl_rig_expect(add(rig, words, INSIDE, 1) == 0, "two ranks hold the lock at once",
                  "A rank has the lock only if the value that its own atomic found there was 0.");
    rl_rig_expect(
        add(rig, words, LOCK, 0) == me, "lock has returned, and the word does not hold `me`",
        "The value to store goes in the reply buffer, which each attempt overwrites. A rank "
        "that does not get the lock must leave the word as it is.");
    wait_for(rig->worker,
             ucp_get_nbx(words.endpoint, &balance, sizeof balance, address, words.key, NO_OPTIONS));
    balance++;
    wait_for(rig->worker,
             ucp_put_nbx(words.endpoint, &balance, sizeof balance, address, words.key, NO_OPTIONS));
    add(rig, words, INSIDE, -1);
}

/* With nobody else trying, a lock that is never freed is a wrong value and not yet a hang. */
static void try_alone(const rl_rig *rig, struct remote words, uint64_t me)
{
    lock(rig->worker, words, me);
    rl_rig_expect(
        add(rig, words, LOCK, 0) == me, "lock has returned, and the word does not hold `me`",
        "The operand is the value that you expect. The one to store goes in the reply buffer.");
    unlock(rig->worker, words);
    wait_for(rig->worker, ucp_ep_flush_nbx(words.endpoint, NO_OPTIONS));
    rl_rig_expect(add(rig, words, LOCK, 0) == 0, "unlock has returned, and the word is not 0",
                  "It holds `me` when unlock begins, and must be made 0 whatever that is.");
}

int main(void)
{
    rl_rig rig = open_rig();
    while (rl_next_case()) {
        const uint64_t me = 100 + rig.rank;
        rl_rig_region region = share_words(&rig, "words");
        const struct remote words = remote_of(&rig, &region, 0);
        if (rig.rank == rig.size - 1)
            try_alone(&rig, words, me);
        rl_boot_barrier();
        for (int round = 0; round < rl_int("rounds"); round++) {
            lock(rig.worker, words, me);
            deposit(&rig, words, me);
            unlock(rig.worker, words);
        }
        rl_rig_unmap(&rig, &region, NULL, 0);
    }
    rl_rig_close(&rig);
    return 0;
}
