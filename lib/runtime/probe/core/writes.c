#include "probe/core/writes.h"

#include "probe/core/findings.h"

static struct rl_writes *_Atomic all;

/* Its address tells threads apart: another thread's message says nothing of this one's writes. */
static __thread char this_thread __attribute__((tls_model("initial-exec")));

void rl_report_missing_flush(const struct rl_writes *writes, enum rl_severity severity,
                             uint32_t write_site, uint32_t told_site)
{
    rl_reportf((struct rl_report){.kind = "missing-flush",
                                  .severity = severity,
                                  .advice = writes->advice,
                                  .site = write_site,
                                  .other_site = told_site,
                                  .other_note = "tells it here"},
               "a write to rank %d may still be on the way when that rank is told to go on",
               writes->peer);
}

static bool is_member(uint64_t channel, int rank)
{
    const struct rl_block_tables *tables = &rl_own_block->tables;
    for (uint32_t i = 0; i < tables->channel_count; i++)
        if (tables->channels[i].id == channel)
            return rl_rank_set_has(&tables->channels[i].members, rank);
    return false;
}

static bool tells(const struct rl_op *op, int peer)
{
    if (op->kind == RL_OP_SEND)
        return op->peer == peer;
    const int root = (int)op->tag - 1;
    return op->channel != RL_CHANNEL_LIFETIME && is_member(op->channel, peer) &&
           (root < 0 || root == peer || root == rl_own_block->setup.rank);
}

static void notice(const struct rl_op *op)
{
    if ((op->kind != RL_OP_SEND && op->kind != RL_OP_COLLECTIVE) || (op->flags & RL_OP_NESTED))
        return;
    for (struct rl_writes *writes = all; writes != NULL; writes = writes->next) {
        if (writes->thread != &this_thread || !tells(op, writes->peer))
            continue;
        writes->awaits_flag = false;
        if (writes->issued == writes->ordered || writes->told_site != 0)
            continue;
        writes->told_site = op->site;
        writes->told_of = writes->site;
        writes->told_id = op->id;
        rl_report_missing_flush(writes, RL_WARNING, writes->site, op->site);
    }
}

bool rl_wrote(struct rl_writes *writes, uint32_t site, uint64_t bytes)
{
    if (writes->peer < 0)
        return true;
    if (!writes->listed) {
        writes->listed = true;
        while (!atomic_compare_exchange_weak(&all, &writes->next, writes))
            continue;
        rl_op_watcher = notice;
    }
    const bool is_flag = writes->awaits_flag && bytes <= sizeof(uint64_t);
    writes->awaits_flag = false;
    writes->thread = &this_thread;
    if (!is_flag) {
        writes->issued++;
        writes->site = site;
    }
    return !is_flag;
}

void rl_writes_ordered(struct rl_writes *writes, uint64_t issued)
{
    if (issued <= writes->ordered)
        return;
    writes->ordered = issued;
    writes->awaits_flag = true;
    writes->told_site = 0;
}

void rl_writes_end(struct rl_writes *writes)
{
    if (writes->told_site != 0 && writes->issued > writes->excused && rl_strict())
        rl_report_missing_flush(writes, RL_ERROR, writes->told_of, writes->told_site);
    writes->ordered = writes->issued;
    writes->told_site = 0;
    writes->awaits_flag = false;
}
