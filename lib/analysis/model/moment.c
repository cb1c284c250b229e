#include "model/moment.h"

#include "base/bundle.h"

struct rl_moment *rl_moment_new(struct rl_model *names)
{
    struct rl_moment *moment = g_malloc0(sizeof *moment + names->ranks * sizeof *moment->lanes);
    moment->names = names;
    for (int rank = 0; rank < names->ranks; rank++)
        rl_lane_open(&moment->lanes[rank]);
    return moment;
}

void rl_moment_free(struct rl_moment *moment)
{
    for (int rank = 0; rank < moment->names->ranks; rank++)
        rl_lane_close(&moment->lanes[rank]);
    g_free(moment);
}

static void account(struct rl_moment *moment, int rank, uint64_t time, enum rl_activity activity)
{
    struct rl_lane *lane = &moment->lanes[rank];
    if (time <= lane->accounted)
        return;
    if (moment->strip != NULL)
        rl_strip_spend(moment->strip, rank, (struct rl_span){lane->accounted, time}, activity,
                       activity != RL_UNRECORDED && rl_lane_has_transfer(lane));
    lane->accounted = time;
}

/* Snapshots ------------------------------------------------------------------------------- */

/* What history did not show is spread over the time since the snapshot before. */
static void adopt_totals(struct rl_moment *moment, struct rl_lane *lane)
{
    RL_EACH (const struct rl_total, total, lane->held.totals) {
        struct rl_flow *flow = rl_lane_flow(lane, total);
        if (total->count > flow->total.count && lane->snapshot_time != 0) {
            struct rl_total missed = *total;
            missed.count -= flow->total.count;
            missed.bytes -= MIN(missed.bytes, flow->total.bytes);
            if (moment->strip != NULL)
                rl_strip_count(moment->strip, &missed,
                               (struct rl_span){lane->snapshot_time, lane->held.time});
            flow->latest = lane->held.time;
        }
        flow->total = *total;
    }
}

static void adopt_position(struct rl_lane *lane)
{
    const struct rl_state_record *snapshot = &lane->held.record;
    if (snapshot->head.site != lane->call || !lane->started) {
        lane->call = snapshot->head.site;
        lane->threads_in_calls = lane->call != 0;
        lane->changed = lane->held.time - MIN(lane->held.time, snapshot->still_for);
    }
    if (lane->mark == NULL || lane->polling)
        lane->last_site = snapshot->state.last_site;
    lane->started |= lane->call != 0 || lane->last_site != 0 || snapshot->state.progress != 0;
}

static void copy_array(GArray *to, const GArray *from)
{
    g_array_append_vals(g_array_set_size(to, 0), from->data, from->len);
}

static void adopt(struct rl_moment *moment, int rank)
{
    struct rl_lane *lane = &moment->lanes[rank];
    const struct rl_state *state = &lane->held.record.state;
    const bool lost = state->dropped != lane->state.dropped || moment->omitted != lane->omitted;
    account(moment, rank, lane->held.time,
            lost && !lane->exited ? RL_UNRECORDED : rl_lane_activity(lane));
    lane->polling = state->flags & RL_STATE_POLLING;
    adopt_position(lane);
    adopt_totals(moment, lane);
    copy_array(lane->pending, lane->held.pending);
    copy_array(lane->channels, lane->held.channels);
    lane->state = *state;
    lane->omitted = moment->omitted;
    lane->snapshot_time = lane->held.time;
    lane->held.due = false;
}

void rl_moment_settle(struct rl_moment *moment, int unfinished)
{
    for (int rank = 0; rank < moment->names->ranks; rank++)
        if (moment->lanes[rank].held.due && rank != unfinished)
            adopt(moment, rank);
}

static void hold(struct rl_held_snapshot *held, const union rl_any_record *record, uint64_t time)
{
    if (record->head.kind == RL_REC_STATE) {
        held->due = true;
        held->time = time;
        held->record = record->state;
        g_array_set_size(held->pending, 0);
        g_array_set_size(held->totals, 0);
        g_array_set_size(held->channels, 0);
    } else if (record->head.kind == RL_REC_PENDING) {
        g_array_append_vals(held->pending, &record->op.op, 1);
    } else if (record->head.kind == RL_REC_TOTAL) {
        g_array_append_vals(held->totals, &record->total.total, 1);
    } else if (record->head.kind == RL_REC_CHANNEL) {
        g_array_append_vals(held->channels, &record->channel.channel, 1);
    }
}

/* History --------------------------------------------------------------------------------- */

static uint64_t id_of(const union rl_any_record *record)
{
    if (record->head.kind == RL_REC_ENTER || record->head.kind == RL_REC_LEAVE)
        return record->call.id;
    return record->head.kind == RL_REC_START || record->head.kind == RL_REC_FINISH
               ? record->op.op.id
               : 0;
}

/* A rank numbers its calls and operations in one series, so a gap is history that was dropped. */
static void account_for_gap(struct rl_moment *moment, int rank, const union rl_any_record *record,
                            uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    const bool begins = record->head.kind == RL_REC_ENTER || record->head.kind == RL_REC_START;
    if (lane->last_id != 0 && id_of(record) > lane->last_id + begins &&
        time > lane->snapshot_time) {
        account(moment, rank, time, RL_UNRECORDED);
        g_array_set_size(lane->pending, 0);
    }
    if (begins || lane->last_id != 0)
        lane->last_id = MAX(lane->last_id, id_of(record));
}

/* The polls that are recorded as calls when they find something. */
static bool is_poll(const char *name)
{
    return g_str_has_prefix(name, "MPI_Test") || strcmp(name, "MPI_Iprobe") == 0 ||
           strcmp(name, "MPI_Improbe") == 0 || g_str_has_prefix(name, "ucp_tag_probe");
}

/* A stretch too short for the samples to judge is taken for polling if a poll's success ends it. */
bool rl_moment_was_polling(const struct rl_moment *moment, const struct rl_record *next,
                           uint64_t time)
{
    const struct rl_lane *lane = &moment->lanes[next->process];
    /* A modelled rank records its polling itself. */
    if (moment->names->machine != NULL || lane->call != 0 || lane->mark != NULL ||
        time - MIN(time, lane->changed) >= RL_UNSAMPLED)
        return false;
    return next->kind == RL_REC_FINISH ||
           (next->kind == RL_REC_ENTER &&
            is_poll(rl_model_site(moment->names, (int)next->process, next->site)->name));
}

static void end_own_code(struct rl_moment *moment, const struct rl_record *next, uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[next->process];
    lane->polling |= rl_moment_was_polling(moment, next, time);
    account(moment, (int)next->process, time, rl_lane_activity(lane));
    lane->polling = false;
    lane->mark = NULL;
}

static void finish(struct rl_moment *moment, int rank, const struct rl_op_record *record,
                   uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    /* Outside any call, it is a poll that has found the operation finished. */
    if (lane->call == 0) {
        end_own_code(moment, &record->head, time);
        lane->last_site = record->head.site;
        lane->changed = time;
    }
    account(moment, rank, time, rl_lane_activity(lane));
    rl_lane_finish(lane, &record->op);
}

static uint64_t thread_bit(const struct rl_record *head)
{
    return UINT64_C(1) << head->thread % 64;
}

static void enter(struct rl_moment *moment, int rank, const struct rl_call_record *call,
                  uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    if (call->parent != 0)
        return;
    end_own_code(moment, &call->head, time);
    lane->call = lane->last_site = call->head.site;
    lane->changed = time;
    lane->threads_in_calls |= thread_bit(&call->head);
}

static void leave(struct rl_lane *lane, const struct rl_call_record *call, uint64_t time)
{
    if (call->parent != 0)
        return;
    /* A snapshot does not say which thread is in the call. */
    const uint64_t bit = thread_bit(&call->head);
    lane->threads_in_calls = lane->threads_in_calls & bit ? lane->threads_in_calls & ~bit : 0;
    if (lane->threads_in_calls != 0)
        return;
    lane->call = 0;
    lane->changed = time;
    RL_EACH (struct rl_op, op, lane->pending)
        op->flags &= ~(uint32_t)RL_OP_AWAITED;
}

static void start(struct rl_moment *moment, int rank, const struct rl_op *op, uint64_t time)
{
    rl_lane_start(&moment->lanes[rank], op, time);
    if (moment->strip == NULL || !rl_op_is_traffic(op))
        return;
    rl_strip_count(moment->strip,
                   &(struct rl_total){1, op->bytes, .api = op->api, .kind = op->kind},
                   (struct rl_span){time, time});
    struct rl_cell *cell = rl_strip_cell_at(moment->strip, rank, time);
    if (cell != NULL && !cell->starts_transfer) {
        cell->starts_transfer = true;
        cell->peer = (int16_t)op->peer;
        cell->kind = (uint8_t)op->kind;
    }
}

static void mark(struct rl_moment *moment, int rank, const union rl_any_record *record,
                 uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    const char *name = rl_record_text(record, 0);
    lane->mark = NULL;
    if (strcmp(name, RL_MARK_BEGIN) == 0 || strcmp(name, RL_MARK_END) == 0)
        return;
    lane->mark = g_string_chunk_insert_const(moment->names->strings, name);
    lane->last_site = record->head.site;
    lane->polling = false;
    struct rl_cell *cell = moment->strip ? rl_strip_cell_at(moment->strip, rank, time) : NULL;
    if (cell != NULL && cell->mark == NULL)
        cell->mark = lane->mark;
}

static void note_polling(struct rl_lane *lane, const struct rl_polling_record *record)
{
    lane->polling = record->polling;
    lane->last_site = record->head.site;
    lane->mark = NULL;
}

static void apply_history(struct rl_moment *moment, int rank, const union rl_any_record *record,
                          uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    const enum rl_record_kind kind = record->head.kind;
    if (kind == RL_REC_ENTER)
        enter(moment, rank, &record->call, time);
    else if (kind == RL_REC_FINISH)
        finish(moment, rank, &record->op, time);
    account(moment, rank, time, rl_lane_activity(lane));
    lane->started = true;
    if (kind == RL_REC_LEAVE)
        leave(lane, &record->call, time);
    else if (kind == RL_REC_START)
        start(moment, rank, &record->op.op, time);
    else if (kind == RL_REC_POLLING)
        note_polling(lane, &record->polling);
    else if (kind == RL_REC_MARK)
        mark(moment, rank, record, time);
}

static void note_exit(struct rl_moment *moment, int rank, uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    account(moment, rank, time, moment->omitted > 0 ? RL_UNRECORDED : rl_lane_activity(lane));
    lane->exited = true;
    lane->changed = time;
}

void rl_moment_apply(struct rl_moment *moment, const union rl_any_record *record, uint64_t time)
{
    const struct rl_record *head = &record->head;
    if (head->kind == RL_REC_CHECKPOINT) {
        rl_moment_settle(moment, RL_ANY);
        moment->omitted = record->checkpoint.omitted;
        moment->is_undated = record->checkpoint.is_undated;
    }
    if (head->process >= (uint32_t)moment->names->ranks)
        return;
    const int rank = (int)head->process;
    struct rl_lane *lane = &moment->lanes[rank];
    if (rl_is_snapshot(head)) {
        if (!moment->is_undated)
            hold(&lane->held, record, time);
        return;
    }
    const bool is_history = (head->kind >= RL_REC_ENTER && head->kind <= RL_REC_MARK) ||
                            head->kind == RL_REC_KERNEL || head->kind == RL_REC_POLLING;
    if ((is_history || head->kind == RL_REC_EXIT) && lane->held.due && time > lane->held.time)
        adopt(moment, rank);
    account_for_gap(moment, rank, record, time);
    if (head->kind == RL_REC_EXIT)
        note_exit(moment, rank, time);
    else if (is_history && (time > lane->snapshot_time || lane->snapshot_time == 0))
        apply_history(moment, rank, record, time);
}
