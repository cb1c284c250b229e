#include "dash/outcome.h"

#include "diagnose/diagnose.h"
#include "diagnose/waits.h"
#include "text/units.h"

#include <inttypes.h>

void outcome_clear(struct outcome *outcome)
{
    g_clear_pointer(&outcome->findings, g_ptr_array_unref);
    *outcome = (struct outcome){0};
}

static GPtrArray *judges_finding(const rl_replay *replay)
{
    const struct rl_stage_note *note = &replay->stage;
    const struct rl_site *site = rl_model_site(replay->model, note->rank, note->site);
    struct rl_finding *finding = rl_finding_new(note->kind, "%s", note->message);
    if (*note->file != '\0')
        rl_finding_cite(finding, note->rank,
                        site->line != 0
                            ? site
                            : &(struct rl_site){.file = note->file, .line = (uint32_t)note->line},
                        NULL);
    finding->detail = *note->detail != '\0' ? g_strdup(note->detail) : NULL;
    finding->advice = *note->advice != '\0' ? g_strdup(note->advice) : NULL;
    GPtrArray *findings = rl_findings_new();
    g_ptr_array_add(findings, finding);
    return findings;
}

static bool leads_back(const struct outcome *outcome, int ranks, int start)
{
    int rank = start;
    for (int steps = 0; steps < ranks && outcome->is_stuck[rank]; steps++)
        if ((rank = outcome->waits_for[rank]) == start)
            return true;
    return false;
}

static void find_deadlock(struct outcome *outcome, const struct rl_model *model)
{
    struct rl_obstacle obstacles[RL_MAX_RANKS];
    rl_find_stuck(model, obstacles);
    for (int rank = 0; rank < model->ranks; rank++) {
        outcome->is_stuck[rank] = obstacles[rank].op != NULL;
        outcome->waits_for[rank] = obstacles[rank].rank;
    }
    for (int rank = 0; rank < model->ranks; rank++)
        outcome->in_cycle[rank] = leads_back(outcome, model->ranks, rank);
}

void outcome_find(struct outcome *outcome, const rl_replay *replay)
{
    outcome_clear(outcome);
    if (!replay->ended)
        return;
    outcome->findings =
        *replay->stage.kind != '\0' ? judges_finding(replay) : rl_diagnose(replay->model);
    const struct rl_finding *error = outcome_error(outcome);
    if (error != NULL && strcmp(error->kind, "deadlock") == 0)
        find_deadlock(outcome, replay->model);
}

const struct rl_finding *outcome_error(const struct outcome *outcome)
{
    for (guint i = 0; outcome->findings != NULL && i < outcome->findings->len; i++)
        if (((const struct rl_finding *)outcome->findings->pdata[i])->severity == RL_ERROR)
            return outcome->findings->pdata[i];
    return NULL;
}

int outcome_first_rank(const struct outcome *outcome, const rl_replay *replay)
{
    const struct rl_finding *error = outcome_error(outcome);
    const int rank = error != NULL && error->places->len > 0
                         ? g_array_index(error->places, struct rl_place, 0).rank
                         : 0;
    return CLAMP(rank, 0, replay->model->ranks - 1);
}

bool is_stuck_at(const struct outcome *outcome, const rl_replay *replay, int rank, uint64_t time)
{
    if (!outcome->is_stuck[rank])
        return false;
    for (int steps = 0; steps < replay->model->ranks; steps++) {
        if (replay->head->lanes[rank].changed > time)
            return false;
        if (!outcome->is_stuck[rank])
            break;
        rank = outcome->waits_for[rank];
    }
    return true;
}

char *describe_operation(const struct rl_op *op)
{
    const bool inward = op->kind == RL_OP_RECV || op->kind == RL_OP_PROBE ||
                        op->kind == RL_OP_GET || op->kind == RL_OP_AWAIT;
    const bool is_message = op->kind == RL_OP_SEND || op->kind == RL_OP_RECV;
    const char *preposition = inward ? "from" : "to";
    if (op->kind == RL_OP_LOCK)
        preposition = "on";
    GString *text = g_string_new(rl_op_name(op->kind));
    if (op->peer != RL_PEER_NONE)
        g_string_append_printf(text, " %s %s", preposition,
                               op->peer >= 0 ? label_of("%d", op->peer).text : "any rank");
    if (op->bytes > 0 || is_message)
        g_string_append_printf(text, ", %s", bytes_label((double)op->bytes).text);
    if (is_message && op->api == RL_API_MPI && !(op->flags & RL_OP_ANY_TAG))
        g_string_append_printf(text, ", tag %" PRIu64, op->tag);
    else if (is_message && op->api != RL_API_MPI && op->tag != 0)
        g_string_append_printf(text, ", tag %#" PRIx64, op->tag);
    if (op->flags & RL_OP_WITHDRAWN)
        g_string_append(text, ", withdrawn");
    return g_string_free(text, false);
}

enum wait_reason {
    TO_RECEIVE,
    TO_SEND,
    TO_JOIN,
    TO_COMPLETE,
    WAIT_REASONS
};

struct awaited {
    struct rl_rank_set ranks[WAIT_REASONS];
    bool any_sender;
    const char *other; /* an operation with no one peer */
};

static void add_absent(struct rl_rank_set *absent, const rl_replay *replay,
                       const struct rl_moment *moment, int rank, const struct rl_op *op)
{
    const struct rl_channel *own =
        rl_find_channel(replay->model->processes[rank].channels, op->channel);
    for (int member = 0; own != NULL && member < replay->model->ranks; member++) {
        const struct rl_channel *theirs =
            rl_find_channel(moment->lanes[member].channels, op->channel);
        if (rl_rank_set_has(&own->members, member) &&
            (theirs != NULL ? theirs->collectives : 0) < op->sequence)
            rl_rank_set_add(absent, member);
    }
}

static void add_awaited(struct awaited *awaited, const struct rl_op *op)
{
    const bool receives = op->kind == RL_OP_RECV || op->kind == RL_OP_PROBE;
    if (op->peer >= 0 && receives)
        rl_rank_set_add(&awaited->ranks[TO_SEND], op->peer);
    else if (op->peer >= 0)
        rl_rank_set_add(&awaited->ranks[op->kind == RL_OP_SEND ? TO_RECEIVE : TO_COMPLETE],
                        op->peer);
    else if (op->kind == RL_OP_FLUSH || op->kind == RL_OP_FENCE)
        awaited->other = op->kind == RL_OP_FLUSH ? "a flush" : "a fence";
    else if (rl_is_file_access(op->kind))
        awaited->other = "a file";
    awaited->any_sender |= receives && op->peer == RL_PEER_ANY;
}

static char *put_into_words(const struct awaited *awaited)
{
    static const char *const verbs[WAIT_REASONS] = {"to receive", "to send", "to join",
                                                    "(remote memory)"};
    GString *text = g_string_new(awaited->any_sender ? "any rank to send" : "");
    for (int wait_reason = 0; wait_reason < WAIT_REASONS; wait_reason++) {
        if (memcmp(&awaited->ranks[wait_reason], &(struct rl_rank_set){0},
                   sizeof *awaited->ranks) == 0)
            continue;
        g_autofree char *who = rl_name_ranks(&awaited->ranks[wait_reason]);
        g_string_append_printf(text, "%s%s %s", text->len > 0 ? "; " : "", who, verbs[wait_reason]);
    }
    if (awaited->other != NULL)
        g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", awaited->other);
    return g_string_free(text, false);
}

/* History does not say which requests a wait or a poll is for, so then all that are open count. */
static bool waits_for_all(const rl_replay *replay, const struct rl_lane *lane, int rank)
{
    RL_EACH (const struct rl_op, op, lane->pending)
        if ((op->flags & RL_OP_AWAITED) && !(op->flags & RL_OP_NESTED))
            return false;
    const char *call = rl_model_site(replay->model, rank, lane->call)->name;
    return lane->polling || strcasestr(call, "wait") != NULL || strstr(call, "_sread") != NULL;
}

char *describe_awaited(const rl_replay *replay, const struct rl_moment *moment, int rank)
{
    const struct rl_lane *lane = &moment->lanes[rank];
    const bool all = waits_for_all(replay, lane, rank);
    struct awaited awaited = {0};
    RL_EACH (const struct rl_op, op, lane->pending) {
        if (lane->exited || (op->flags & RL_OP_NESTED) || !(all || (op->flags & RL_OP_AWAITED)))
            continue;
        if (op->kind == RL_OP_COLLECTIVE)
            add_absent(&awaited.ranks[TO_JOIN], replay, moment, rank, op);
        else
            add_awaited(&awaited, op);
    }
    return put_into_words(&awaited);
}

const char *activity_name(const struct rl_lane *lane)
{
    static const char *const names[] = {[RL_COMPUTING] = "computing",
                                        [RL_WAITING] = "waiting",
                                        [RL_POLLING] = "polling",
                                        [RL_ABSENT] = "starting"};
    return lane->exited ? "exited" : names[rl_lane_activity(lane)];
}
