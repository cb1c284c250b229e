/* Puts a deadlock into words: who waits for whom, at which line. */
#include "diagnose/diagnose.h"
#include "diagnose/waits.h"

/* The ranks at the heart of it: a cycle, or one rank and the finished rank that it waits for. */
struct knot {
    const struct rl_model *model;
    struct rl_obstacle obstacles[RL_MAX_RANKS];
    int ranks[RL_MAX_RANKS];
    int length;
    bool is_cycle;
};

static bool has_finished(const struct knot *knot, int rank)
{
    return knot->obstacles[rank].op == NULL || rl_is_final_barrier(knot->obstacles[rank].op);
}

static int first_suspect(const struct knot *knot)
{
    int suspect = -1;
    for (int rank = knot->model->ranks - 1; rank >= 0; rank--)
        if (knot->obstacles[rank].op != NULL &&
            (suspect < 0 || !has_finished(knot, rank) || has_finished(knot, suspect)))
            suspect = rank;
    return suspect;
}

static void trace_knot(struct knot *knot)
{
    bool visited[RL_MAX_RANKS] = {false};
    int rank = first_suspect(knot);
    while (!visited[rank]) {
        visited[rank] = true;
        const int next = knot->obstacles[rank].rank;
        if (has_finished(knot, next)) {
            knot->ranks[knot->length++] = rank;
            return;
        }
        rank = next;
    }
    knot->is_cycle = true;
    do {
        knot->ranks[knot->length++] = rank;
        rank = knot->obstacles[rank].rank;
    } while (rank != knot->ranks[0]);
}

static bool is_about_window(const struct rl_op *op)
{
    return op->kind == RL_OP_LOCK || op->kind == RL_OP_AWAIT;
}

/* The kind of operation that the whole knot waits in, or RL_OP_NONE for a mixture. */
static enum rl_op_kind common_kind(const struct knot *knot)
{
    const struct rl_op *first = knot->obstacles[knot->ranks[0]].op;
    for (int i = 0; i < knot->length; i++) {
        const struct rl_op *op = knot->obstacles[knot->ranks[i]].op;
        if (op->kind != first->kind || op->peer < 0 || is_about_window(op))
            return RL_OP_NONE;
    }
    return first->kind;
}

static char *describe(const struct knot *knot, int rank)
{
    return rl_describe_wait(knot->model, rank, knot->obstacles[rank].op,
                            knot->obstacles[rank].rank);
}

static bool is_uniform(const struct knot *knot)
{
    return knot->is_cycle && knot->length > 1 && common_kind(knot) != RL_OP_NONE;
}

static struct rl_finding *headline(const struct knot *knot)
{
    const int rank = knot->ranks[0], other = knot->obstacles[rank].rank;
    g_autofree char *wait = describe(knot, rank);
    if (is_uniform(knot))
        return rl_finding_new("deadlock", "each rank waits for the %s to %s",
                              knot->length == 2 ? "other" : "next one",
                              common_kind(knot) == RL_OP_SEND ? "receive" : "send");
    if (!knot->is_cycle && knot->obstacles[rank].op->kind == RL_OP_LOCK)
        return rl_finding_new("deadlock", "rank %d %s, which rank %d never unlocks", rank, wait,
                              other);
    if (!knot->is_cycle && knot->obstacles[rank].op->peer == RL_PEER_ANY)
        return rl_finding_new("deadlock", "rank %d %s, and none is left to", rank, wait);
    if (!knot->is_cycle)
        return rl_finding_new("deadlock", "rank %d %s, but rank %d has %s", rank, wait, other,
                              knot->model->processes[other].exited ? "exited" : "finished");
    if (knot->length == 1)
        return rl_finding_new("deadlock", "rank %d %s", rank, wait);
    g_autofree char *reply = describe(knot, other);
    return rl_finding_new("deadlock", "rank %d %s, while rank %d %s", rank, wait, other, reply);
}

static char *draw(const struct knot *knot)
{
    GString *diagram = g_string_new("");
    for (int i = 0; i < knot->length; i++)
        g_string_append_printf(diagram, "%d → ", knot->ranks[i]);
    g_string_append_printf(diagram, "%d", knot->ranks[0]);
    return g_string_free(diagram, false);
}

/* A rank that waits in vain to receive suggests that a send has gone to the wrong place. */
static bool anyone_receives(const struct knot *knot)
{
    for (int rank = 0; rank < knot->model->ranks; rank++)
        if (knot->obstacles[rank].op != NULL && knot->obstacles[rank].op->kind == RL_OP_RECV)
            return true;
    return false;
}

static const char *advise_on_windows(const struct knot *knot)
{
    for (int i = 0; i < knot->length; i++) {
        const struct rl_op *op = knot->obstacles[knot->ranks[i]].op;
        if (op->kind == RL_OP_LOCK)
            return "Unlock before any call that waits for another rank. Where a rank needs two "
                   "locks, have all ranks take them in the same order.";
        if (op->kind == RL_OP_AWAIT)
            return "MPI_Win_start may wait for each target's MPI_Win_post, so post first. "
                   "MPI_Win_wait needs an MPI_Win_complete from every rank in the posted group, "
                   "so complete first, and check that the two groups mirror each other.";
    }
    return NULL;
}

static char *advise(const struct knot *knot)
{
    if (advise_on_windows(knot) != NULL)
        return g_strdup(advise_on_windows(knot));
    bool collective = false;
    for (int i = 0; i < knot->length; i++) {
        const struct rl_op *op = knot->obstacles[knot->ranks[i]].op;
        char *advice = rl_near_miss(knot->model, knot->ranks[i], op);
        if (advice != NULL)
            return advice;
        const char *call = rl_model_site(knot->model, knot->ranks[i], op->site)->name;
        if (op->kind == RL_OP_COLLECTIVE && rl_advice_on_file_call(call) != NULL)
            return g_strdup(rl_advice_on_file_call(call));
        collective |= op->kind == RL_OP_COLLECTIVE;
    }
    const bool sending = knot->obstacles[knot->ranks[0]].op->kind == RL_OP_SEND;
    if (collective)
        return g_strdup("Every rank of a communicator must make the same collective calls, in the "
                        "same order. Look for one inside an `if` on the rank, or behind a send "
                        "or a receive that cannot finish first.");
    if (knot->is_cycle && common_kind(knot) == RL_OP_SEND && !anyone_receives(knot))
        return g_strdup("MPI_Send may wait until the receiver calls MPI_Recv. Small messages often "
                        "get through anyway, so this can pass under plain mpirun and hang once "
                        "the data grows. Check each destination, then the order of the calls.");
    if (knot->is_cycle)
        return g_strdup("A blocking call returns only after its partner's call has begun, and "
                        "here no partner gets that far. Check each call's rank and their order.");
    return g_strdup(sending
                        ? "Every send needs a receive. Check the destination, the tag, and that "
                          "both ranks go round their loops the same number of times."
                        : "Every receive needs a send. Check the source, the tag, and that "
                          "both ranks go round their loops the same number of times.");
}

static void cite(const struct knot *knot, struct rl_finding *finding, int rank, bool with_note)
{
    const struct rl_op *op = knot->obstacles[rank].op;
    if (op == NULL || op->channel == RL_CHANNEL_BOOT)
        return;
    const uint32_t call = knot->model->processes[rank].call;
    GString *note = g_string_new("");
    if (with_note) {
        g_autofree char *wait = describe(knot, rank);
        g_string_append(note, wait);
    }
    const struct rl_site *origin = rl_model_site(knot->model, rank, op->site);
    if (op->site != call && origin->line != 0)
        g_string_append_printf(note, "%sfor the %s of line %u", with_note ? ", " : "waits ",
                               origin->name, origin->line);
    rl_finding_cite(finding, rank, rl_model_site(knot->model, rank, call), note->str);
    g_string_free(note, true);
}

static void cite_lock_holder(const struct knot *knot, struct rl_finding *finding, int waiter)
{
    const struct rl_obstacle *obstacle = &knot->obstacles[waiter];
    if (obstacle->op->kind != RL_OP_LOCK)
        return;
    const struct rl_op *held =
        rl_lock_in_the_way(&knot->model->processes[obstacle->rank], obstacle->op);
    rl_finding_cite(finding, obstacle->rank, rl_model_site(knot->model, obstacle->rank, held->site),
                    "has taken the lock here");
}

/* The other rank is in MPI_Finalize, so the hang is only how a call too many shows. */
static struct rl_finding *surplus_call(const struct knot *knot)
{
    const int rank = knot->ranks[0], other = knot->obstacles[rank].rank;
    const struct rl_op *ours = knot->obstacles[rank].op, *theirs = knot->obstacles[other].op;
    if (knot->is_cycle || ours->api != RL_API_MPI || theirs == NULL ||
        theirs->channel != RL_CHANNEL_LIFETIME)
        return NULL;
    if (ours->kind == RL_OP_SEND && !anyone_receives(knot))
        return rl_unreceived_finding(rank, other, ours->tag);
    if (ours->kind != RL_OP_COLLECTIVE || ours->channel == RL_CHANNEL_LIFETIME)
        return NULL;
    struct rl_finding *finding =
        rl_finding_new("collective-mismatch", "rank %d calls %s, but rank %d never does", rank,
                       rl_model_site(knot->model, rank, ours->site)->name, other);
    finding->advice = advise(knot);
    return finding;
}

struct rl_finding *rl_deadlock(const struct rl_model *model)
{
    g_autofree struct knot *knot = g_new0(struct knot, 1);
    knot->model = model;
    if (rl_find_stuck(model, knot->obstacles) == 0)
        return NULL;
    trace_knot(knot);
    struct rl_finding *finding = surplus_call(knot);
    if (finding == NULL) {
        finding = headline(knot);
        finding->advice = advise(knot);
    }
    if (knot->is_cycle && knot->length > 1)
        finding->diagram = draw(knot);

    bool cited[RL_MAX_RANKS] = {false};
    for (int i = 0; i < knot->length; i++) {
        cite(knot, finding, knot->ranks[i], !is_uniform(knot));
        cited[knot->ranks[i]] = true;
    }
    for (int i = 0; i < knot->length; i++)
        cite_lock_holder(knot, finding, knot->ranks[i]);
    /* Of the ranks that have finished, only the one being waited for belongs in the finding. */
    const int awaited = knot->obstacles[knot->ranks[0]].rank;
    for (int rank = 0; rank < model->ranks; rank++)
        if (!cited[rank] && (rank == awaited || !has_finished(knot, rank)))
            cite(knot, finding, rank, true);
    return finding;
}
