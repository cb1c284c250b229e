#include "diagnose/diagnose.h"

#include "diagnose/waits.h"

static struct rl_finding *hang_of(const struct rl_model *model)
{
    struct rl_finding *hang = rl_collective_mismatch(model);
    if (hang == NULL)
        hang = rl_deadlock(model);
    return hang != NULL ? hang : rl_modelled_standstill(model);
}

/* What the launcher said when it stopped the run: a limit, or the time. */
static const struct rl_fault *stop_order(const struct rl_model *model)
{
    RL_EACH (const struct rl_fault, fault, model->faults)
        if (fault->process == RL_NO_PROCESS)
            return fault;
    return NULL;
}

static struct rl_finding *explain_stop(const struct rl_model *model, const struct rl_fault *order)
{
    if (strcmp(order->kind, "timeout") == 0)
        return rl_out_of_time(model, order);
    struct rl_finding *finding = rl_finding_new(order->kind, "%s", order->message);
    finding->advice = *order->advice != '\0' ? g_strdup(order->advice) : NULL;
    return finding;
}

static GPtrArray *find_all(const struct rl_model *model)
{
    GPtrArray *findings = rl_findings_new();
    const struct rl_fault *order = stop_order(model);
    /* Whatever else happened to a run that broke a limit is likely to be an effect of it. */
    if (order != NULL && strcmp(order->kind, "limit") == 0) {
        g_ptr_array_add(findings, explain_stop(model, order));
        return findings;
    }
    /* The ranks go on after this one, to errors and hangs of its making. */
    struct rl_finding *mismatch = rl_file_mismatch(model);
    if (mismatch != NULL) {
        g_ptr_array_add(findings, mismatch);
        return findings;
    }
    rl_add_faults(model, findings);
    if (rl_findings_have_error(findings))
        return findings;
    struct rl_finding *cause = hang_of(model);
    if (cause == NULL && order != NULL)
        cause = explain_stop(model, order);
    /* A run that was cut short has not passed, even if the reason can no longer be seen. */
    for (int rank = 0; cause == NULL && rank < model->ranks; rank++)
        if (!model->processes[rank].exited)
            cause = rl_finding_new("no-progress", "the run ended before rank %d did", rank);
    if (cause == NULL)
        cause = rl_unreceived(model);
    if (cause != NULL)
        g_ptr_array_insert(findings, 0, cause);
    return findings;
}

static void mark_switch(struct rl_place *place)
{
    g_autofree char *note = place->note;
    place->note = note != NULL ? g_strconcat("(a software switch) ", note, NULL)
                               : g_strdup("is a software switch");
}

/* A race may be why the program's own check has failed, so an error among them goes first. */
static GPtrArray *with_races(GPtrArray *races, GPtrArray *others)
{
    const bool goes_first = rl_findings_have_error(races);
    g_ptr_array_extend_and_steal(goes_first ? races : others, goes_first ? others : races);
    return goes_first ? races : others;
}

GPtrArray *rl_diagnose(const struct rl_model *model)
{
    GPtrArray *findings = rl_cause_findings(model);
    if (findings->len == 0)
        g_ptr_array_extend_and_steal(findings,
                                     with_races(rl_latent_findings(model), find_all(model)));
    for (guint i = 0; i < findings->len; i++)
        RL_EACH (struct rl_place, place, ((struct rl_finding *)findings->pdata[i])->places)
            if (place->rank >= 0 && model->processes[place->rank].is_switch)
                mark_switch(place);
    return findings;
}

/* The hosts hear of such a switch's death from lib/reference/sharp, and are left to deal with it.
 */
static bool is_librarys_switch(const struct rl_process *process)
{
    return process->is_switch && !(process->state.flags & RL_STATE_INITIALISED);
}

enum rl_run_health rl_run_health_of(const struct rl_model *model)
{
    bool failed = false, running = false;
    RL_EACH (const struct rl_fault, fault, model->faults)
        failed |= fault->severity == RL_ERROR && !fault->is_latent;
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        failed |= rl_ended_fatally(process) && !is_librarys_switch(process);
        running |= !process->exited && !(process->state.flags & RL_STATE_HALTED) &&
                   !(process->wait != RL_WAIT_NONE && process->still_for > 0);
    }
    if (!failed) {
        struct rl_finding *hang = rl_file_mismatch(model);
        if (hang == NULL)
            hang = hang_of(model);
        if (hang == NULL)
            return RL_NOT_FAILED;
        rl_finding_free(hang);
    }
    return running ? RL_FAILED_STILL_RUNNING : RL_FAILED_ALL_STOPPED;
}
