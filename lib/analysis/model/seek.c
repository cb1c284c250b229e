/* Questions about any time of a replay, answered from the checkpoint before it. */
#include "model/replay.h"

/* A strip is made from the overview if that is fine enough, or if the file would take too long. */
enum {
    OVERVIEW_STEPS_IN_COLUMN = 3,
    MAX_SCANNED_BYTES = 48 << 20,
    QUICKLY_SCANNED_BYTES = 1 << 20,
};

static bool apply(void *moment, const union rl_any_record *record, uint64_t time)
{
    rl_moment_apply(moment, record, time);
    return true;
}

/* The ranks in their own code, until the next record of each shows whether that was polling. */
struct lookahead {
    struct rl_moment *moment;
    bool is_open[RL_MAX_RANKS];
    int open;
};

static bool check_next_record(void *context, const union rl_any_record *record, uint64_t time)
{
    struct lookahead *ahead = context;
    const struct rl_record *head = &record->head;
    if (head->kind < RL_REC_ENTER || head->kind > RL_REC_MARK || head->process >= RL_MAX_RANKS ||
        !ahead->is_open[head->process])
        return true;
    ahead->moment->lanes[head->process].polling = rl_moment_was_polling(ahead->moment, head, time);
    ahead->is_open[head->process] = false;
    return --ahead->open > 0;
}

static void look_ahead(const rl_replay *replay, struct rl_moment *moment)
{
    struct lookahead ahead = {.moment = moment};
    for (int rank = 0; rank < replay->model->ranks; rank++) {
        const struct rl_lane *lane = &moment->lanes[rank];
        ahead.is_open[rank] =
            rl_lane_activity(lane) == RL_COMPUTING && lane->changed + RL_UNSAMPLED > moment->time;
        ahead.open += ahead.is_open[rank];
    }
    if (ahead.open > 0)
        rl_index_scan(&replay->index,
                      (struct rl_span){moment->time + 1, moment->time + RL_UNSAMPLED},
                      check_next_record, &ahead);
}

static void advance(const rl_replay *replay, struct rl_moment *moment, struct rl_span span)
{
    rl_index_scan(&replay->index, span, apply, moment);
    rl_moment_settle(moment, RL_ANY);
    moment->time = span.to;
    look_ahead(replay, moment);
}

static struct rl_span checkpoint(const rl_replay *replay, int number)
{
    return g_array_index(replay->index.checkpoints, struct rl_span, number);
}

struct rl_moment *rl_replay_moment_at(const rl_replay *replay, uint64_t time)
{
    struct rl_moment *moment = rl_moment_new(replay->model);
    const int number = rl_index_checkpoint_before(&replay->index, time);
    const uint64_t from = number >= 0 ? checkpoint(replay, number).from : 0;
    for (int rank = 0; rank < replay->model->ranks; rank++) {
        const struct rl_lane *last = &replay->head->lanes[rank];
        moment->lanes[rank].exited = last->exited && last->changed < from;
    }
    advance(replay, moment, (struct rl_span){from, time});
    return moment;
}

const struct rl_moment *rl_replay_seek(rl_replay *replay, uint64_t time)
{
    if (time >= replay->duration)
        return replay->head;
    struct rl_moment *cursor = replay->cursor;
    if (cursor != NULL && cursor->time == time)
        return cursor;
    if (cursor != NULL && cursor->time < time &&
        rl_index_checkpoint_before(&replay->index, time) <=
            rl_index_checkpoint_before(&replay->index, cursor->time) + 1) {
        advance(replay, cursor, (struct rl_span){cursor->time + 1, time});
        return cursor;
    }
    g_clear_pointer(&replay->cursor, rl_moment_free);
    return replay->cursor = rl_replay_moment_at(replay, time);
}

/* That a rank was losing history shows only afterwards, so the overview is asked. */
static enum rl_activity open_activity(rl_replay *replay, int rank, const struct rl_lane *lane,
                                      struct rl_span span)
{
    const struct rl_cell *cell =
        rl_strip_cell_at(replay->overview, rank, span.from + (span.to - span.from) / 2);
    return cell != NULL && rl_cell_activity(cell) == RL_UNRECORDED ? RL_UNRECORDED
                                                                   : rl_lane_activity(lane);
}

/* Adds each rank's time since its last record. */
static void add_open_spans(rl_replay *replay, rl_strip *strip, const struct rl_moment *moment)
{
    for (int rank = 0; rank < strip->ranks; rank++) {
        const struct rl_lane *lane = &moment->lanes[rank];
        const struct rl_span span = {MAX(lane->accounted, strip->start), moment->time};
        if (span.from >= span.to)
            continue;
        const enum rl_activity activity = open_activity(replay, rank, lane, span);
        rl_strip_spend(strip, rank, span, activity,
                       activity != RL_UNRECORDED && rl_lane_has_transfer(lane));
    }
}

static bool needs_the_file(const rl_replay *replay, const rl_strip *strip, struct rl_span span)
{
    if (replay->growing && strip->step >= replay->overview->step)
        return false;
    if (strip->step >= OVERVIEW_STEPS_IN_COLUMN * replay->overview->step)
        return replay->index.offset <= QUICKLY_SCANNED_BYTES;
    return rl_index_bytes(&replay->index, span) <= MAX_SCANNED_BYTES;
}

static rl_strip *strip_of(rl_replay *replay, int ranks, struct rl_span span, int columns)
{
    const uint64_t step = (span.to - MIN(span.from, span.to) + columns - 1) / columns;
    rl_strip *strip = rl_strip_new(ranks, span.from, step, columns);
    span.to = MIN(span.from + strip->step * columns, replay->duration);
    if (span.from >= span.to)
        return strip;
    if (!needs_the_file(replay, strip, span)) {
        rl_strip_resample(strip, replay->overview);
        add_open_spans(replay, strip, replay->head);
        return strip;
    }
    struct rl_moment *moment =
        span.from > 0 ? rl_replay_moment_at(replay, span.from - 1) : rl_moment_new(replay->model);
    moment->strip = strip;
    advance(replay, moment, span);
    add_open_spans(replay, strip, moment);
    rl_moment_free(moment);
    return strip;
}

rl_strip *rl_replay_strip(rl_replay *replay, struct rl_span span, int columns)
{
    return strip_of(replay, replay->model->ranks, span, columns);
}

rl_strip *rl_replay_rates(rl_replay *replay, struct rl_span span, int columns)
{
    return strip_of(replay, 0, span, columns);
}

static bool starts_message(void *context, const union rl_any_record *record, uint64_t time)
{
    (void)context, (void)time;
    return record->head.kind == RL_REC_START && rl_op_is_traffic(&record->op.op);
}

bool rl_replay_find_message(const rl_replay *replay, uint64_t *time, enum rl_direction direction)
{
    return rl_index_find(&replay->index, time, direction, starts_message, NULL);
}

static bool starts_call(void *rank, const union rl_any_record *record, uint64_t time)
{
    (void)time;
    return record->head.kind == RL_REC_ENTER && record->call.parent == 0 &&
           (int)record->head.process == *(int *)rank;
}

bool rl_replay_find_call(const rl_replay *replay, int rank, uint64_t *time,
                         enum rl_direction direction)
{
    return rl_index_find(&replay->index, time, direction, starts_call, &rank);
}
