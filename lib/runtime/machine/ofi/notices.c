#include "machine/ofi/notices.h"

#include "machine/ofi/transfers.h"

/* Each notice is a shared object of its own, named by its number. Number 0 is this. */
struct tally {
    uint32_t posted;
    bool wants_all;
};

static uint64_t key_of(int process, uint32_t number)
{
    return name_in(SHARED_NOTICE, (uint64_t)process << PROCESS_SHIFT | number);
}

static struct tally *tally_of(int process)
{
    return rl_shared_object(key_of(process, 0), sizeof(struct tally));
}

void ask_for_notices(void)
{
    tally_of(rl_own_rank)->wants_all = true;
}

bool wants_notices(int process)
{
    return tally_of(process)->wants_all;
}

void post_notice(const struct notice *notice)
{
    const int process = process_of(notice->target);
    struct notice *posted =
        rl_shared_object(key_of(process, ++tally_of(process)->posted), sizeof *posted);
    *posted = *notice;
    posted->time = rl_arrival_time();
}

static void note_access(const struct endpoint *endpoint, const struct notice *notice)
{
    const struct fi_cq_tagged_entry *entry = &notice->access.entry;
    const bool writes = entry->flags & FI_REMOTE_WRITE;
    struct counter *counter = endpoint->counters[writes ? REMOTE_WRITES : REMOTE_READS];
    if (counter != NULL)
        counter->value++;
    if (writes && notice->access.counter != NULL)
        notice->access.counter->value++;
    if ((entry->flags & FI_REMOTE_CQ_DATA) && endpoint->receive.queue != NULL)
        add_completion(
            endpoint->receive.queue,
            (struct completion){.entry = *entry, .source = source_for(endpoint, notice->sender)});
}

void take_notices(rl_time time)
{
    static const struct tally *tally;
    static uint32_t taken;
    if (tally == NULL)
        tally = tally_of(rl_own_rank);
    while (taken != tally->posted) {
        const uint64_t key = key_of(rl_own_rank, taken + 1);
        const struct notice notice = *(struct notice *)rl_shared_object(key, sizeof notice);
        if (notice.time > time)
            return;
        rl_forget_shared_object(key);
        taken++;
        struct endpoint *endpoint = endpoint_with(notice.target);
        if (notice.kind != ACCESSED)
            note_connection(endpoint, &notice);
        else if (endpoint != NULL)
            note_access(endpoint, &notice);
    }
}
