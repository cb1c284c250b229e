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

static bool is_peer(const struct rl_moment *moment, int32_t peer)
{
    return peer >= RL_PEER_ANY && peer < moment->names->ranks;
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
        lane->changed = lane->call_time =
            lane->held.time - MIN(lane->held.time, snapshot->still_for);
    }
    if (lane->mark == NULL || lane->polling)
        lane->last_site = snapshot->state.last_site;
    lane->started |= lane->call != 0 || lane->last_site != 0 || snapshot->state.progress != 0;
}

static void copy_array(GArray *to, const GArray *from)
{
    g_array_append_vals(g_array_set_size(to, 0), from->data, from->len);
}

/* A poll that finds nothing leaves no record, so a polling call is known by its name. */
static bool is_poll(const struct rl_moment *moment, int rank, uint32_t site)
{
    static const char *const beginnings[] = {"MPI_Test",
                                             "MPI_Iprobe",
                                             "MPI_Improbe",
                                             "ucp_worker_progress",
                                             "ucp_request_check_status",
                                             "ucp_tag_probe",
                                             "fi_cq_read",
                                             "fi_cntr_read"};
    const char *name = rl_model_site(moment->names, rank, site)->name;
    for (size_t i = 0; i < G_N_ELEMENTS(beginnings); i++)
        if (*name == *beginnings[i] && strncmp(name, beginnings[i], strlen(beginnings[i])) == 0)
            return true;
    return false;
}

static void adopt(struct rl_moment *moment, int rank)
{
    struct rl_lane *lane = &moment->lanes[rank];
    const struct rl_state *state = &lane->held.record.state;
    const bool lost = state->dropped != lane->state.dropped || moment->omitted != lane->omitted;
    lane->polling = lane->held.record.head.site == 0 && state->polls != lane->state.polls &&
                    is_poll(moment, rank, state->last_site);
    account(moment, rank, lane->held.time,
            lost && !lane->exited ? RL_UNRECORDED : rl_lane_activity(lane));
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

static void hold(const struct rl_moment *moment, struct rl_held_snapshot *held,
                 const union rl_any_record *record, uint64_t time)
{
    if (record->head.kind == RL_REC_STATE) {
        held->due = true;
        held->time = time;
        held->record = record->state;
        g_array_set_size(held->pending, 0);
        g_array_set_size(held->totals, 0);
        g_array_set_size(held->channels, 0);
    } else if (record->head.kind == RL_REC_PENDING && is_peer(moment, record->op.op.peer)) {
        g_array_append_vals(held->pending, &record->op.op, 1);
    } else if (record->head.kind == RL_REC_TOTAL && is_peer(moment, record->total.total.peer)) {
        g_array_append_vals(held->totals, &record->total.total, 1);
    } else if (record->head.kind == RL_REC_CHANNEL) {
        g_array_append_vals(held->channels, &record->channel.channel, 1);
    }
}

/* History --------------------------------------------------------------------------------- */

/* A rank numbers its calls and operations in one series, so a gap is history that was dropped. */
static void account_for_gap(struct rl_moment *moment, int rank, uint64_t id, uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    if (lane->last_id != 0 && id > lane->last_id + 1) {
        account(moment, rank, time, RL_UNRECORDED);
        g_array_set_size(lane->pending, 0);
    }
    lane->last_id = id;
}

static uint64_t thread_bit(const struct rl_record *head)
{
    return UINT64_C(1) << head->thread % 64;
}

static void enter(struct rl_moment *moment, int rank, const struct rl_call_record *call,
                  uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    account_for_gap(moment, rank, call->id, time);
    if (call->parent != 0)
        return;
    lane->polling = lane->mark == NULL && is_poll(moment, rank, call->head.site);
    account(moment, rank, time, rl_lane_activity(lane));
    lane->polling = false;
    lane->mark = NULL;
    lane->call = lane->last_site = call->head.site;
    lane->changed = lane->call_time = time;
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

static void apply_history(struct rl_moment *moment, int rank, const union rl_any_record *record,
                          uint64_t time)
{
    struct rl_lane *lane = &moment->lanes[rank];
    const enum rl_record_kind kind = record->head.kind;
    if (kind == RL_REC_ENTER)
        enter(moment, rank, &record->call, time);
    else if (kind == RL_REC_START)
        account_for_gap(moment, rank, record->op.op.id, time);
    account(moment, rank, time, rl_lane_activity(lane));
    lane->started = true;
    if (kind == RL_REC_LEAVE)
        leave(lane, &record->call, time);
    else if (kind == RL_REC_START && is_peer(moment, record->op.op.peer))
        start(moment, rank, &record->op.op, time);
    else if (kind == RL_REC_FINISH)
        rl_lane_finish(lane, &record->op.op);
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
    }
    if (head->process >= (uint32_t)moment->names->ranks)
        return;
    const int rank = (int)head->process;
    struct rl_lane *lane = &moment->lanes[rank];
    if (rl_is_snapshot(head)) {
        hold(moment, &lane->held, record, time);
        return;
    }
    const bool is_history =
        (head->kind >= RL_REC_ENTER && head->kind <= RL_REC_MARK) || head->kind == RL_REC_KERNEL;
    if ((is_history || head->kind == RL_REC_EXIT) && lane->held.due && time > lane->held.time)
        adopt(moment, rank);
    if (head->kind == RL_REC_EXIT)
        note_exit(moment, rank, time);
    else if (is_history && time > lane->snapshot_time)
        apply_history(moment, rank, record, time);
    else if (is_history)
        lane->last_id = 0; /* the snapshot had it, so it is no gap */
}
