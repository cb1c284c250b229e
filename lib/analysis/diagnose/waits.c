/*
 * Starts by supposing that every blocked rank is stuck, then frees each one that a message in
 * flight or a free rank could release, until nothing changes. Any doubt frees a rank.
 */
#include "diagnose/waits.h"

#include "base/clock.h"
#include "diagnose/diagnose.h"
#include "order/counts.h"
#include "order/order.h"

enum {
    NOBODY = -1
};

struct analysis {
    const struct rl_model *model;
    bool heeds_seed;
    bool live[RL_MAX_RANKS];
};

const struct rl_op *rl_awaited(const struct rl_process *process)
{
    RL_EACH (const struct rl_op, op, process->pending)
        if (op->flags & RL_OP_AWAITED)
            return op;
    return NULL;
}

/* It stands in a call, and no other thread of it can act. */
static bool is_blocked(const struct rl_process *process)
{
    return rl_stands_in_call(process) &&
           (process->state.flags & (RL_STATE_THREADED | RL_STATE_NO_THREAD_FREE)) !=
               RL_STATE_THREADED;
}

bool rl_stands_in_call(const struct rl_process *process)
{
    if (process->exited || process->wait == RL_WAIT_NONE || process->still_for == 0 ||
        (process->state.flags & RL_STATE_UNMODELLED))
        return false;
    const bool may_yet_buffer =
        process->still_for < RL_BUFFERING_PATIENCE || (process->state.flags & RL_STATE_AWAITS_TURN);
    RL_EACH (const struct rl_op, op, process->pending)
        if ((op->flags & RL_OP_AWAITED) && (op->flags & RL_OP_MAY_BUFFER) && may_yet_buffer)
            return false;
    return rl_awaited(process) != NULL;
}

static bool could_supply(const struct analysis *analysis, int from, int to, const struct rl_op *op)
{
    return analysis->live[from] || rl_has_message_for(analysis->model, from, to, op);
}

/*
 * A snapshot gives a wildcard the sender that the seed has chosen. Until that one's message is
 * there, the program would take any.
 */
static struct rl_op as_asked(const struct analysis *analysis, int rank, const struct rl_op *op)
{
    struct rl_op asked = *op;
    if (!analysis->heeds_seed && rl_is_numbered_wildcard(op) && op->peer >= 0 &&
        !rl_has_message_for(analysis->model, op->peer, rank, op))
        asked.peer = RL_PEER_ANY;
    return asked;
}

static bool is_kept_out_by_seed(const struct analysis *analysis, int from, const struct rl_op *send)
{
    RL_EACH (const struct rl_op, op, analysis->model->processes[send->peer].pending) {
        const struct rl_op asked = as_asked(analysis, send->peer, op);
        if (op->kind == RL_OP_RECV && asked.peer != op->peer &&
            rl_accepts(&asked, from, send->channel, send->tag))
            return true;
    }
    return false;
}

static int receive_obstacle(const struct analysis *analysis, int rank, const struct rl_op *shown)
{
    const struct rl_op asked = as_asked(analysis, rank, shown), *op = &asked;
    if (op->peer >= 0)
        return could_supply(analysis, op->peer, rank, op) ? NOBODY : op->peer;
    const struct rl_channel *channel =
        rl_find_channel(analysis->model->processes[rank].channels, op->channel);
    if (op->peer != RL_PEER_ANY || channel == NULL)
        return NOBODY;
    int obstacle = rank;
    for (int from = analysis->model->ranks - 1; from >= 0; from--) {
        if (!rl_rank_set_has(&channel->members, from))
            continue;
        if (could_supply(analysis, from, rank, op))
            return NOBODY;
        if (from != rank)
            obstacle = from;
    }
    return obstacle;
}

static int send_obstacle(const struct analysis *analysis, int rank, const struct rl_op *op)
{
    if (op->peer < 0 || op->sequence == 0 || analysis->live[op->peer] ||
        rl_has_receive_for(analysis->model, rank, op) || is_kept_out_by_seed(analysis, rank, op))
        return NOBODY;
    return op->peer;
}

static int collective_obstacle(const struct analysis *analysis, int rank, const struct rl_op *op)
{
    const struct rl_channel *own =
        rl_find_channel(analysis->model->processes[rank].channels, op->channel);
    int obstacle = NOBODY;
    for (int member = analysis->model->ranks - 1; own != NULL && member >= 0; member--) {
        const struct rl_process *process = &analysis->model->processes[member];
        const struct rl_channel *theirs = rl_find_channel(process->channels, op->channel);
        const bool absent = theirs != NULL ? theirs->collectives < op->sequence : process->exited;
        if (!rl_rank_set_has(&own->members, member) || !absent)
            continue;
        if (!analysis->live[member])
            obstacle = member;
        else if (op->flags & RL_OP_MAY_BUFFER)
            return NOBODY; /* this member may be the only one that the library needs */
    }
    return obstacle;
}

static int signal_obstacle(const struct analysis *analysis, int rank, const struct rl_op *op)
{
    if (op->peer < 0 || analysis->live[op->peer] || rl_has_signal_for(analysis->model, rank, op))
        return NOBODY;
    return op->peer;
}

static bool excludes(const struct rl_op *held, const struct rl_op *wanted)
{
    return held->kind == RL_OP_LOCK && !(held->flags & RL_OP_AWAITED) &&
           held->channel == wanted->channel &&
           (held->peer == wanted->peer || held->peer == RL_PEER_ANY ||
            wanted->peer == RL_PEER_ANY) &&
           (held->tag == (uint64_t)RL_TAG_EXCLUSIVE || wanted->tag == (uint64_t)RL_TAG_EXCLUSIVE);
}

const struct rl_op *rl_lock_in_the_way(const struct rl_process *holder, const struct rl_op *wanted)
{
    RL_EACH (const struct rl_op, held, holder->pending)
        if (excludes(held, wanted))
            return held;
    return NULL;
}

static int lock_obstacle(const struct analysis *analysis, const struct rl_op *op)
{
    /* The wait may be for the target, which on some networks must call MPI to grant a lock. */
    if (op->peer >= 0 && !rl_stands_in_call(&analysis->model->processes[op->peer]))
        return NOBODY;
    for (int holder = 0; holder < analysis->model->ranks; holder++)
        if (!analysis->live[holder] &&
            rl_lock_in_the_way(&analysis->model->processes[holder], op) != NULL)
            return holder;
    return NOBODY;
}

static int obstacle_to(const struct analysis *analysis, int rank, const struct rl_op *op)
{
    if ((op->flags & RL_OP_OPAQUE) || op->channel == RL_CHANNEL_UNKNOWN)
        return NOBODY;
    switch (op->kind) {
    case RL_OP_SEND:
        return send_obstacle(analysis, rank, op);
    case RL_OP_RECV:
    case RL_OP_PROBE:
        return receive_obstacle(analysis, rank, op);
    case RL_OP_COLLECTIVE:
        return collective_obstacle(analysis, rank, op);
    case RL_OP_AWAIT:
        return signal_obstacle(analysis, rank, op);
    case RL_OP_LOCK:
        return lock_obstacle(analysis, op);
    default:
        return NOBODY;
    }
}

static struct rl_obstacle examine(const struct analysis *analysis, int rank)
{
    const struct rl_process *process = &analysis->model->processes[rank];
    struct rl_obstacle found = {0};
    /* Of several threads, it is not known which waits for what, and one is enough to go on. */
    const bool one_will_do =
        process->wait == RL_WAIT_ANY || (process->state.flags & RL_STATE_SEVERAL_WAIT);
    RL_EACH (const struct rl_op, op, process->pending) {
        if (!(op->flags & RL_OP_AWAITED))
            continue;
        const int other = obstacle_to(analysis, rank, op);
        if (other == NOBODY && one_will_do)
            return (struct rl_obstacle){0};
        /* A send that may have been buffered says less than any other operation. */
        if (other != NOBODY && (found.op == NULL || (found.op->flags & RL_OP_MAY_BUFFER)))
            found = (struct rl_obstacle){op, other};
    }
    return found;
}

static bool is_gone(const struct rl_process *process)
{
    return process->still_for > 0 &&
           (process->exited || (process->state.flags & RL_STATE_FINALISED));
}

static int find_stuck(const struct rl_model *model, bool heeds_seed, struct rl_obstacle obstacles[])
{
    struct analysis analysis = {model, .heeds_seed = heeds_seed};
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        analysis.live[rank] = !is_gone(process) && !is_blocked(process);
        obstacles[rank] = (struct rl_obstacle){0};
    }
    int stuck;
    bool changed;
    do {
        stuck = 0;
        changed = false;
        for (int rank = 0; rank < model->ranks; rank++) {
            if (analysis.live[rank] || is_gone(&model->processes[rank]))
                continue;
            obstacles[rank] = examine(&analysis, rank);
            if (obstacles[rank].op != NULL)
                stuck++;
            else
                changed = analysis.live[rank] = true;
        }
    } while (changed);
    return stuck;
}

int rl_find_stuck(const struct rl_model *model, struct rl_obstacle obstacles[])
{
    return find_stuck(model, false, obstacles);
}

bool rl_is_held_by_seed(const struct rl_model *model)
{
    struct rl_obstacle obstacles[RL_MAX_RANKS];
    return find_stuck(model, true, obstacles) > 0 && find_stuck(model, false, obstacles) == 0;
}

static char *awaited_name(const struct rl_op *op, int waiter, int rank)
{
    if (op->peer == RL_PEER_ANY)
        return g_strdup("any rank");
    if (rank == waiter)
        return g_strdup("itself");
    return rank < 0 ? g_strdup("another process") : g_strdup_printf("rank %d", rank);
}

char *rl_describe_wait(const struct rl_model *model, int waiter, const struct rl_op *op, int rank)
{
    if (rl_is_file_access(op->kind))
        return g_strdup_printf("waits to %s a file",
                               op->kind == RL_OP_FILE_READ ? "read" : "write");
    if (op->kind == RL_OP_LOCK)
        return op->peer >= 0 ? g_strdup_printf("waits for the lock on rank %d's window", op->peer)
                             : g_strdup("waits for the lock on every rank's window");
    g_autofree char *who = awaited_name(op, waiter, rank);
    if (op->kind == RL_OP_COLLECTIVE)
        return g_strdup_printf("waits for %s to call %s", who,
                               rl_model_site(model, waiter, op->site)->name);
    if (op->kind == RL_OP_AWAIT)
        return g_strdup_printf("waits for %s to call %s", who,
                               op->tag == (uint64_t)RL_TAG_POSTED ? "MPI_Win_post"
                                                                  : "MPI_Win_complete");
    if (op->kind == RL_OP_SEND && (op->flags & RL_OP_CANCELLED))
        return g_strdup_printf("waits for %s to receive, since Open MPI cancels no send", who);
    const char *verb = op->kind == RL_OP_SEND ? "receive" : "send";
    if (op->flags & RL_OP_ANY_TAG)
        return g_strdup_printf("waits for %s to %s", who, verb);
    return g_strdup_printf("waits for %s to %s (tag %" G_GUINT64_FORMAT ")", who, verb, op->tag);
}

char *rl_near_miss(const struct rl_model *model, int rank, const struct rl_op *op)
{
    if ((op->kind != RL_OP_RECV && op->kind != RL_OP_PROBE) || op->peer < 0)
        return NULL;
    RL_EACH (const struct rl_envelope, sent, model->processes[op->peer].envelopes) {
        if (sent->peer != rank || rl_is_sourceless(sent->channel) ||
            !rl_is_outstanding(model, op->peer, sent))
            continue;
        if (sent->channel != op->channel)
            return g_strdup_printf("Rank %d has sent rank %d a message, but on another "
                                   "communicator. Both ends must use the same one.",
                                   op->peer, rank);
        if (sent->tag != op->tag && !(op->flags & RL_OP_ANY_TAG))
            return g_strdup_printf("Rank %d has sent rank %d a message with tag %" G_GUINT64_FORMAT
                                   ", but the receive asks for tag %" G_GUINT64_FORMAT
                                   ". The two must be equal.",
                                   op->peer, rank, sent->tag, op->tag);
    }
    return NULL;
}
