/*
 * A writer that waits for no answer may lap its reader: it writes its data and sets the flag
 * several times before the first poll, which then seems to order all of that. The reader gives
 * itself away by polling again, finding nothing new, and using the same bytes again. So its first
 * use was meant for an earlier write, and races with the last one.
 */
#include "order/accesses.h"

void rl_end_lap(rl_order *order, struct rl_lap *lap)
{
    rl_access_release(order, lap->flag);
    rl_access_release(order, lap->write);
    rl_access_release(order, lap->use);
    *lap = (struct rl_lap){0};
}

void rl_note_poll(const struct rl_step *step, const struct rl_access *poll, struct rl_access *flag)
{
    const struct rl_access *missed = flag->replaced;
    if (poll->path != NULL || missed == NULL || rl_is_over_by(missed, &step->actor->now))
        return;
    struct rl_lap *lap = &rl_memory_of(step, step->process)->lap;
    rl_end_lap(step->order, lap);
    *lap = (struct rl_lap){rl_access_keep(flag), missed->record.id, .poll = poll->site};
}

/* Whatever the writer did after the flag may be what the reader was waiting for. */
static bool is_current(const struct rl_step *step, const struct rl_lap *lap)
{
    if (lap->flag == NULL)
        return false;
    const struct rl_point set = lap->flag->start.point;
    return !rl_precedes((struct rl_point){set.actor, set.tick + 1}, &step->actor->now);
}

void rl_note_use(const struct rl_step *step, struct rl_access *use, struct rl_access *write,
                 struct rl_range range)
{
    struct rl_lap *lap = &rl_memory_of(step, step->process)->lap;
    if (lap->use != NULL || !is_current(step, lap) || use->path != NULL ||
        rl_may_overlap_in_time(write, use) || write->process != lap->flag->process ||
        write->record.id < lap->missed || write->record.id >= lap->flag->record.id ||
        write->overwrites == 0 || write->overwrites > lap->missed)
        return;
    lap->write = rl_access_keep(write);
    lap->use = rl_access_keep(use);
    lap->range = range;
}

static bool is_use(const struct rl_lap *lap, const struct rl_local_access *local)
{
    return local->site == lap->use->site && local->range.start < lap->range.end &&
           lap->range.start < local->range.end;
}

void rl_follow_lap(const struct rl_step *step)
{
    struct rl_lap *lap = &rl_memory_of(step, step->process)->lap;
    if (lap->use == NULL || !is_current(step, lap))
        return;
    /* Places in this batch, from 1. An earlier batch's are all 0. */
    uint32_t first_use = lap->is_old ? 0 : UINT32_MAX, last_use = 0, last_poll = 0;
    const struct rl_local_access *locals = step->items;
    for (const struct rl_local_access *local = locals; local < locals + step->item_count; local++) {
        if (local->site == lap->poll)
            last_poll = MAX(last_poll, local->latest + 1);
        if (!is_use(lap, local))
            continue;
        first_use = MIN(first_use, local->first + 1);
        last_use = MAX(last_use, local->latest + 1);
    }
    const bool polls_again = last_poll > first_use;
    const bool uses_again = lap->has_polled_again || (polls_again && last_use > last_poll);
    lap->has_polled_again |= polls_again;
    lap->is_old = true;
    if (last_use == 0 || !uses_again)
        return;
    rl_report_unordered(step, lap->write, lap->use, lap->range);
    rl_end_lap(step->order, lap);
}
