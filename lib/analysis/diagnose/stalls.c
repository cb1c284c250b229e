/* Runs that do not end, where no deadlock can be proved: say where each rank is. */
#include "base/clock.h"
#include "diagnose/diagnose.h"
#include "diagnose/polling.h"
#include "diagnose/waits.h"

#define STALL_NOTICE (2 * RL_SECOND)

enum {
    SHOWN_MESSAGES = 4 /* for each rank */
};

static bool is_stalled(const struct rl_model *model, uint64_t span)
{
    bool anyone = false;
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        if (process->exited)
            continue;
        if (model->time - process->progress_time < span ||
            (process->call == 0 && !rl_is_polling(model, process)))
            return false;
        anyone = true;
    }
    return anyone;
}

static void cite_running(const struct rl_model *model, struct rl_finding *finding, int rank,
                         const char *state)
{
    const struct rl_fault *answer = NULL;
    RL_EACH (const struct rl_fault, fault, model->faults)
        if (fault->process == (uint32_t)rank && strcmp(fault->kind, "timeout") == 0)
            answer = fault;
    g_autofree char *note =
        g_strjoin(" ", state, answer != NULL && *answer->message ? answer->message : NULL, NULL);
    rl_finding_cite(finding, rank, answer != NULL ? rl_fault_site(model, answer) : NULL, note);
}

static void cite_polled_messages(const struct rl_model *model, struct rl_finding *finding, int rank)
{
    int count = 0;
    RL_EACH (const struct rl_op, op, model->processes[rank].pending) {
        if (op->api != RL_API_MPI || (op->kind != RL_OP_SEND && op->kind != RL_OP_RECV) ||
            op->peer == RL_PEER_NONE || count++ >= SHOWN_MESSAGES)
            continue;
        g_autofree char *wait = rl_describe_wait(model, rank, op, op->peer);
        rl_finding_cite(finding, rank, rl_model_site(model, rank, op->site), wait);
    }
}

static void locate(const struct rl_model *model, struct rl_finding *finding, int rank)
{
    const struct rl_process *process = &model->processes[rank];
    const struct rl_op *op = rl_awaited(process);
    const char *neglected = rl_neglected_call(model, rank);
    if (neglected != NULL) {
        g_autofree char *note = g_strdup_printf("is here, and does not call %s", neglected);
        if (process->call == 0)
            cite_running(model, finding, rank, note);
        else
            rl_finding_cite(finding, rank, rl_model_site(model, rank, process->call), note);
        rl_cite_pending(model, finding, rank);
    } else if (process->call == 0 && rl_is_polling(model, process)) {
        /* The loop that polls is often a helper, and says less than what it waits for. */
        if (!rl_cite_pending(model, finding, rank))
            rl_finding_cite(finding, rank, rl_model_site(model, rank, process->state.last_site),
                            "keeps polling, and nothing arrives");
        cite_polled_messages(model, finding, rank);
    } else if (process->call == 0) {
        cite_running(model, finding, rank, "is still running");
    } else if (op == NULL || op->channel != RL_CHANNEL_BOOT) {
        g_autofree char *wait = op != NULL && op->kind != RL_OP_COLLECTIVE
                                    ? rl_describe_wait(model, rank, op, op->peer)
                                    : NULL;
        rl_finding_cite(finding, rank, rl_model_site(model, rank, process->call), wait);
        rl_cite_pending(model, finding, rank);
    }
}

/* Ranks that the others are probably waiting for come first. */
static int precedence(const struct rl_model *model, int rank)
{
    if (rl_neglected_call(model, rank) != NULL)
        return 0;
    return model->processes[rank].call == 0 ? 1 : 2;
}

static char *any_near_miss(const struct rl_model *model)
{
    char *text = NULL;
    for (int rank = 0; rank < model->ranks; rank++)
        RL_EACH (const struct rl_op, op, model->processes[rank].pending)
            if (text == NULL && op->api == RL_API_MPI && !(op->flags & RL_OP_OPAQUE))
                text = rl_near_miss(model, rank, op);
    return text;
}

static struct rl_finding *locate_all(const struct rl_model *model, struct rl_finding *finding)
{
    for (int turn = 0; turn <= 2; turn++)
        for (int rank = 0; rank < model->ranks; rank++)
            if (!model->processes[rank].exited && precedence(model, rank) == turn)
                locate(model, finding, rank);
    finding->detail = rl_unmatched_tags(model);
    return finding;
}

/* A thread that listens for messages is in a call all the time, however well the others get on. */
static bool may_work_unseen(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (!model->processes[rank].exited &&
            (model->processes[rank].state.flags & RL_STATE_THREADED))
            return true;
    return false;
}

static bool anyone_polls(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (rl_is_polling(model, &model->processes[rank]))
            return true;
    return false;
}

struct rl_finding *rl_stall(const struct rl_model *model)
{
    /* A modelled machine knows when ranks that wait in calls are stuck. */
    if (!is_stalled(model, STALL_NOTICE) || may_work_unseen(model) ||
        (model->machine != NULL && !anyone_polls(model)))
        return NULL;
    struct rl_finding *finding =
        rl_finding_new("no-progress", "every rank has been waiting for %d seconds; still running",
                       (int)(STALL_NOTICE / RL_SECOND));
    finding->severity = RL_WARNING;
    return locate_all(model, finding);
}

struct rl_finding *rl_modelled_standstill(const struct rl_model *model)
{
    bool anyone = false;
    for (int rank = 0; rank < model->ranks && model->machine != NULL; rank++) {
        const struct rl_process *process = &model->processes[rank];
        const uint32_t flags =
            process->state.flags & (RL_STATE_AWAITS_TURN | RL_STATE_NO_THREAD_FREE);
        if (!process->exited &&
            (flags != RL_STATE_NO_THREAD_FREE || process->still_for < RL_BUFFERING_PATIENCE))
            return NULL;
        anyone |= !process->exited;
    }
    if (!anyone)
        return NULL;
    struct rl_finding *finding =
        rl_finding_new("deadlock", "every thread waits, and nothing is on its way to any of them");
    finding->advice =
        g_strdup("Run it without --machine. Strict mode compares the ranks' calls, and "
                 "can mostly say which of them do not fit together.");
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        if (!process->exited && process->call == 0)
            rl_finding_cite(finding, rank, NULL,
                            "waits outside MPI, as for a lock or another thread");
        else if (!process->exited)
            locate(model, finding, rank);
    }
    return finding;
}

/* Two ways in which Open MPI itself hangs on a file. NULL if neither fits. */
static const char *advise_on_files(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        if (strcmp(rl_model_site(model, rank, process->call)->name, "MPI_File_open") == 0)
            return "Open MPI hangs in MPI_File_open if the file opens on some ranks and not on "
                   "others. Ranks on several hosts need a file system that they share.";
        RL_EACH (const struct rl_op, op, process->pending)
            if (op->kind == RL_OP_FILE_READ && op->site != process->call)
                return "Some versions of Open MPI never complete a non-blocking read that reaches "
                       "past the file's end. Compare its offset and count with MPI_File_get_size.";
    }
    return NULL;
}

static char *advise_on_stall(const struct rl_model *model)
{
    if (advise_on_files(model) != NULL)
        return g_strdup(advise_on_files(model));
    if (rl_polling_advice(model) != NULL)
        return g_strdup(rl_polling_advice(model));
    g_autofree char *near_miss = any_near_miss(model);
    return g_strjoin(" ",
                     anyone_polls(model)
                         ? "A loop that polls is waiting for something that no rank does. "
                           "Find the call that should end it, and why it is not reached."
                         : "No deadlock could be proved. Check that these calls agree in "
                           "their counts and types.",
                     near_miss, NULL);
}

/* NULL unless some rank has stood still for `span` without the polling that is asked of it. */
static struct rl_finding *neglect(const struct rl_model *model, const struct rl_fault *time_up,
                                  uint64_t span)
{
    for (int rank = 0; rank < model->ranks; rank++) {
        const char *call = rl_neglected_call(model, rank);
        if (call == NULL || model->time - model->processes[rank].progress_time < span)
            continue;
        struct rl_finding *finding = rl_finding_new(
            "no-progress", "%s, while rank %d does not call %s", time_up->message, rank, call);
        finding->advice = g_strdup_printf(
            "The library has no thread of its own. Operations move only inside %s, and on most "
            "transports the rank at the far end has to call it too. Call it in every loop that "
            "waits.",
            call);
        return finding;
    }
    return NULL;
}

struct rl_finding *rl_out_of_time(const struct rl_model *model, const struct rl_fault *time_up)
{
    const uint64_t span = MIN(STALL_NOTICE, (model->time - model->start_time) / 4);
    struct rl_finding *finding = neglect(model, time_up, span);
    if (finding != NULL)
        return locate_all(model, finding);
    if (is_stalled(model, span)) {
        finding = rl_finding_new("no-progress", "%s, with every rank waiting", time_up->message);
        finding->advice = advise_on_stall(model);
    } else {
        finding = rl_finding_new("timeout", "%s", time_up->message);
        finding->advice = g_strdup_printf("Look for a loop that never ends. %s", time_up->advice);
    }
    return locate_all(model, finding);
}
