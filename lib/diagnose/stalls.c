/* Runs that do not end, where no deadlock can be proved: say where each rank is. */
#include "base/clock.h"
#include "diagnose/diagnose.h"
#include "diagnose/waits.h"

#define STALL_NOTICE (2 * RL_SECOND)
#define RECENTLY RL_SECOND

static bool is_polling(const struct rl_model *model, const struct rl_process *process)
{
    return process->poll_time != 0 && model->time - process->poll_time < RECENTLY;
}

static bool is_stalled(const struct rl_model *model, uint64_t span)
{
    bool anyone = false;
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        if (process->exited)
            continue;
        if (model->time - process->progress_time < span ||
            (process->call == 0 && !is_polling(model, process)))
            return false;
        anyone = true;
    }
    return anyone;
}

static void cite_running(const struct rl_model *model, struct rl_finding *finding, int rank)
{
    const struct rl_fault *answer = NULL;
    RL_EACH (const struct rl_fault, fault, model->faults)
        if (fault->process == (uint32_t)rank && strcmp(fault->kind, "timeout") == 0)
            answer = fault;
    g_autofree char *note = g_strjoin(
        " ", "is still running", answer != NULL && *answer->message ? answer->message : NULL, NULL);
    rl_finding_cite(finding, rank, answer != NULL ? rl_fault_site(model, answer) : NULL, note);
}

static void locate(const struct rl_model *model, struct rl_finding *finding, int rank)
{
    const struct rl_process *process = &model->processes[rank];
    const struct rl_op *op = rl_awaited(process);
    if (process->call == 0 && is_polling(model, process)) {
        rl_finding_cite(finding, rank, rl_model_site(model, rank, process->state.last_site),
                        "keeps polling, and nothing arrives");
    } else if (process->call == 0) {
        cite_running(model, finding, rank);
    } else if (op == NULL || op->channel != RL_CHANNEL_BOOT) {
        g_autofree char *wait = op != NULL && op->kind != RL_OP_COLLECTIVE
                                    ? rl_describe_wait(model, rank, op, op->peer)
                                    : NULL;
        rl_finding_cite(finding, rank, rl_model_site(model, rank, process->call), wait);
    }
}

/* Ranks in their own code come first: those inside a call are probably waiting for them. */
static struct rl_finding *locate_all(const struct rl_model *model, struct rl_finding *finding)
{
    for (int in_call = 0; in_call <= 1; in_call++)
        for (int rank = 0; rank < model->ranks; rank++)
            if (!model->processes[rank].exited && (model->processes[rank].call != 0) == in_call)
                locate(model, finding, rank);
    return finding;
}

struct rl_finding *rl_stall(const struct rl_model *model)
{
    if (!is_stalled(model, STALL_NOTICE))
        return NULL;
    struct rl_finding *finding =
        rl_finding_new("no-progress", "every rank has been waiting for %d seconds; still running",
                       (int)(STALL_NOTICE / RL_SECOND));
    finding->severity = RL_WARNING;
    return locate_all(model, finding);
}

static bool anyone_polls(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (is_polling(model, &model->processes[rank]))
            return true;
    return false;
}

struct rl_finding *rl_out_of_time(const struct rl_model *model, const struct rl_fault *time_up)
{
    const uint64_t span = MIN(STALL_NOTICE, (model->time - model->start_time) / 4);
    struct rl_finding *finding;
    if (is_stalled(model, span)) {
        finding = rl_finding_new("no-progress", "%s, with every rank waiting", time_up->message);
        finding->advice = g_strdup(
            anyone_polls(model) ? "A loop that polls is waiting for something that no rank does. "
                                  "Find the call that should end it, and why it is not reached."
                                : "No deadlock could be proved. Check that these calls agree in "
                                  "their counts and types; --strict looks closer.");
    } else {
        finding = rl_finding_new("timeout", "%s", time_up->message);
        finding->advice = g_strdup_printf("Look for a loop that never ends. %s", time_up->advice);
    }
    return locate_all(model, finding);
}
