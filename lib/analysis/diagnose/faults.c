/* Findings that need no reasoning across ranks: what each one reported, and how it ended. */
#include "diagnose/checker.h"
#include "diagnose/diagnose.h"

#include <signal.h>

const struct rl_site *rl_fault_site(const struct rl_model *model, const struct rl_fault *fault)
{
    if (fault->stack != NULL && rl_site_is_own(rl_own_frame(fault->stack)))
        return rl_own_frame(fault->stack);
    /* With no debug information, the name of a function is still better than nothing. */
    for (const struct rl_site *frame = fault->stack; fault->site == 0 && frame != NULL;
         frame = frame->caller)
        if (*frame->function != '\0')
            return frame;
    return rl_model_site(model, (int)fault->site_process, fault->site);
}

static bool is_at(const struct rl_place *place, const struct rl_site *site)
{
    const struct rl_site *own = rl_own_frame(site);
    return place->line == (int)own->line && g_strcmp0(place->file, own->file) == 0;
}

static bool has_line(const struct rl_site *site)
{
    return rl_own_frame(site)->line != 0;
}

/* The same fault at the same line is one finding, however many ranks or iterations repeat it. */
static struct rl_finding *twin_of(GPtrArray *findings, const char *kind, const char *message,
                                  const struct rl_site *site)
{
    for (guint i = 0; i < findings->len; i++) {
        struct rl_finding *finding = findings->pdata[i];
        if (strcmp(finding->kind, kind) != 0 || finding->places->len == 0)
            continue;
        const struct rl_place *place = &g_array_index(finding->places, struct rl_place, 0);
        if (has_line(site) ? is_at(place, site)
                           : place->line == 0 && strcmp(finding->message, message) == 0)
            return finding;
    }
    return NULL;
}

/* Both ends of a mismatch may notice it, each citing the other. */
static struct rl_finding *mirror_of(GPtrArray *findings, const struct rl_fault *fault,
                                    const struct rl_site *site, const struct rl_site *other)
{
    if (fault->other_process == fault->site_process || !has_line(other))
        return NULL;
    struct rl_finding *finding = twin_of(findings, fault->kind, fault->message, other);
    if (finding != NULL)
        RL_EACH (const struct rl_place, place, finding->places)
            if (is_at(place, site))
                return finding;
    return NULL;
}

static bool cites(const struct rl_finding *finding, int rank, const struct rl_site *site)
{
    RL_EACH (const struct rl_place, place, finding->places)
        if (place->rank == rank && (!has_line(site) || is_at(place, site)))
            return true;
    return false;
}

static void add(const struct rl_model *model, GPtrArray *findings, const struct rl_fault *fault)
{
    const int rank = (int)fault->site_process, other_rank = (int)fault->other_process;
    const struct rl_site *site = rl_fault_site(model, fault);
    const struct rl_site *other = rl_model_site(model, other_rank, fault->other_site);
    struct rl_finding *finding = twin_of(findings, fault->kind, fault->message, site);
    if (finding == NULL)
        finding = mirror_of(findings, fault, site, other);
    /* A line's error is not to hide behind its warning, nor to be blamed on a rank with just that.
     */
    if (finding != NULL && finding->severity != fault->severity) {
        if (fault->severity == RL_WARNING)
            return;
        g_ptr_array_remove(findings, finding);
        finding = NULL;
    }
    if (finding == NULL) {
        finding = rl_finding_new(fault->kind, "%s", fault->message);
        finding->severity = fault->severity;
        finding->advice = *fault->advice != '\0' ? g_strdup(fault->advice) : NULL;
        rl_finding_cite_buffer(finding, model, fault);
        g_ptr_array_add(findings, finding);
    }
    const bool is_cited = cites(finding, rank, site);
    if (!is_cited)
        rl_finding_cite(finding, rank, site,
                        fault->is_latent && *fault->note != '\0' ? fault->note : NULL);
    /* One write may race with several lines. */
    if (is_cited && (!fault->is_latent || cites(finding, other_rank, other)))
        return;
    if (fault->other_site != 0 && (rl_site_is_own(rl_own_frame(other)) || !has_line(site)) &&
        ((other_rank == rank && !is_cited) || !cites(finding, other_rank, other)))
        rl_finding_cite(finding, other_rank, other, fault->other_note);
}

static bool skipped_finalize(const struct rl_process *process)
{
    return (process->state.flags & (RL_STATE_INITIALISED | RL_STATE_FINALISED)) ==
           RL_STATE_INITIALISED;
}

bool rl_ended_fatally(const struct rl_process *process)
{
    return process->exited && !(process->state.flags & RL_STATE_FINALISED) &&
           (process->exit_signal != 0 || process->exit_code != 0 || skipped_finalize(process));
}

static void add_ending(const struct rl_model *model, GPtrArray *findings, int rank)
{
    const struct rl_process *process = &model->processes[rank];
    struct rl_fault fault = {.process = (uint32_t)rank, .severity = RL_ERROR, .advice = ""};
    fault.site_process = fault.other_process = fault.process;
    g_autofree char *message = NULL;
    if (process->exit_signal != 0) {
        fault.kind = "crash";
        fault.site = process->call;
        message = g_strdup_printf("killed by signal %d (%s)", process->exit_signal,
                                  g_strsignal(process->exit_signal));
        if (process->exit_signal == SIGKILL)
            fault.advice = "Something outside the program sent this: a `kill -9`, or the system "
                           "when memory ran out.";
    } else if (process->exit_code != 0) {
        fault.kind = "exit-status";
        message = g_strdup_printf("the program exits with status %d", process->exit_code);
        fault.advice = "Any status but 0 means failure. Check what main returns, and each exit().";
    } else if (skipped_finalize(process)) {
        fault.kind = "call-order";
        message = g_strdup("the program ends without calling MPI_Finalize");
        fault.advice = "Every rank must call it before leaving main, or messages may be lost.";
    } else {
        return;
    }
    fault.message = message;
    add(model, findings, &fault);
}

static bool is_latent(const struct rl_fault *fault)
{
    return fault->is_latent || strcmp(fault->kind, "thread-race") == 0;
}

static uint32_t line_of(const struct rl_model *model, uint32_t process, uint32_t site)
{
    return rl_own_frame(rl_model_site(model, (int)process, site))->line;
}

static bool has_one_line(const struct rl_model *model, const struct rl_fault *fault)
{
    return rl_own_frame(rl_fault_site(model, fault))->line ==
           line_of(model, fault->other_process, fault->other_site);
}

/* A line's first race gives the message, so one with another line goes before one with itself. */
static int by_lines(const void *first, const void *second, void *model)
{
    const struct rl_fault *a = *(void *const *)first, *b = *(void *const *)second;
    const uint32_t keys[][2] = {
        {a->severity, b->severity},
        {rl_own_frame(rl_fault_site(model, a))->line, rl_own_frame(rl_fault_site(model, b))->line},
        {has_one_line(model, a), has_one_line(model, b)},
        {line_of(model, a->other_process, a->other_site),
         line_of(model, b->other_process, b->other_site)},
        {a->site_process, b->site_process},
        {a->other_process, b->other_process}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return strcmp(a->message, b->message);
}

static bool is_bypassed(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (model->processes[rank].state.flags & RL_STATE_BYPASSED)
            return true;
    return false;
}

/* The order in which they were seen is chance. Calls past the probe may have ordered anything. */
GPtrArray *rl_latent_findings(const struct rl_model *model)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new();
    const bool is_order_known = !is_bypassed(model);
    RL_EACH (struct rl_fault, fault, model->faults)
        if (is_latent(fault) && (is_order_known || !fault->is_latent))
            g_ptr_array_add(faults, fault);
    g_ptr_array_sort_with_data(faults, by_lines, (void *)model);
    GPtrArray *findings = rl_findings_new();
    for (guint i = 0; i < faults->len; i++)
        add(model, findings, faults->pdata[i]);
    return findings;
}

GPtrArray *rl_cause_findings(const struct rl_model *model)
{
    GPtrArray *findings = rl_findings_new();
    for (int rank = 0; rank < model->ranks; rank++)
        RL_EACH (const struct rl_fault, fault, model->faults)
            if (fault->is_cause && fault->process == (uint32_t)rank)
                add(model, findings, fault);
    return findings;
}

void rl_add_faults(const struct rl_model *model, GPtrArray *findings)
{
    for (int rank = 0; rank < model->ranks; rank++) {
        bool explained = false;
        RL_EACH (const struct rl_fault, fault, model->faults) {
            if (fault->process != (uint32_t)rank || is_latent(fault))
                continue;
            if (strcmp(fault->kind, "timeout") != 0 && !rl_is_half_of_unset_data(fault->kind))
                add(model, findings, fault);
            explained |= fault->severity == RL_ERROR;
        }
        const struct rl_process *process = &model->processes[rank];
        /* A program with no probe in it dies of the question that is asked when time is up. */
        if (process->exited && !explained && process->exit_signal != SIGXCPU)
            add_ending(model, findings, rank);
    }
}
