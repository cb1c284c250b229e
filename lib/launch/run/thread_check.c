#include "run/thread_check.h"

#include "diagnose/diagnose.h"
#include "run/run.h"
#include "support/binary.h"
#include "support/stack.h"

#define OPENMP_NAMES "GOMP_(parallel|teams)|__kmpc_fork"
#define THREAD_NAMES OPENMP_NAMES "|pthread_create|thrd_create|_ZNSt6thread15_M_start_thread"

/* ThreadSanitizer does not know C11's threads, nor LLVM's runtime these calls of gcc's. */
#define FOREIGN_NAMES "thrd_create|GOMP_(target|teams|scope)|omp_target_|omp_fulfill_event"

/* The rest of a run with a race may be very slow, or never end. It can only add more of them. */
#define TIME_FOR_MORE (10 * RL_SECOND)

enum {
    SLOWDOWN = 4 /* beside AddressSanitizer */
};

static bool calls(const char *program, char *const *libraries, const char *names)
{
    for (; libraries != NULL && *libraries != NULL; libraries++)
        if (rl_imports(*libraries, names))
            return true;
    return rl_imports(program, names);
}

bool rl_has_threads(const char *program, char *const *libraries)
{
    return calls(program, libraries, THREAD_NAMES);
}

enum rl_thread_coverage rl_thread_check_obstacle(const char *program, char *const *libraries)
{
    if (calls(program, libraries, RL_CUDA_NAMES))
        return RL_THREADS_WITH_CUDA;
    if (calls(program, libraries, FOREIGN_NAMES))
        return RL_THREADS_FOREIGN;
#ifdef __clang__ /* its ThreadSanitizer is part of the program, where no probe can hear it */
    return RL_THREADS_NO_DETECTOR;
#endif
    if (calls(program, libraries, OPENMP_NAMES) && rl_find_archer().tool == NULL)
        return RL_THREADS_NO_ARCHER;
    return RL_THREADS_CHECKED;
}

/* Nearly any failure may come of a race. These do not, or would only come again, and slower. */
static bool is_worth_checking(const struct rl_model *model)
{
    static const char *const final[] = {"call-order",  "limit",       "timeout",
                                        "no-progress", "unsupported", NULL};
    g_autoptr(GPtrArray) findings = rl_diagnose(model);
    for (guint i = 0; i < findings->len; i++) {
        const struct rl_finding *finding = findings->pdata[i];
        if (finding->severity == RL_ERROR && g_strv_contains(final, finding->kind))
            return false;
    }
    return true;
}

/* What is kept of the second launch: whole records. */
struct harvest {
    GPtrArray *sites;
    GPtrArray *reports;
    uint64_t deadline; /* 0 until there is an error among them */
};

static void keep_report(struct harvest *harvest, const union rl_any_record *record)
{
    const char *kind = rl_record_text(record, 0);
    if (record->head.process == RL_NO_PROCESS || record->head.site == 0 ||
        record->report.site_process != 0 || record->report.other_process != 0 ||
        (strcmp(kind, "thread-race") != 0 && strcmp(kind, "call-order") != 0))
        return;
    if (record->report.severity == RL_ERROR && harvest->deadline == 0)
        harvest->deadline = rl_now() + TIME_FOR_MORE;
    /* A rank says it again once it knows the variable's name. */
    for (guint i = 0; i < harvest->reports->len; i++) {
        const struct rl_report_record *earlier = harvest->reports->pdata[i];
        if (earlier->head.process == record->head.process &&
            earlier->head.site == record->head.site &&
            earlier->other_site == record->report.other_site &&
            earlier->severity >= record->report.severity)
            g_ptr_array_remove_index(harvest->reports, i--);
    }
    g_ptr_array_add(harvest->reports, g_memdup2(record, sizeof *record));
}

static void keep(void *context, const union rl_any_record *record)
{
    struct harvest *harvest = context;
    if (record->head.kind == RL_REC_SITE)
        g_ptr_array_add(harvest->sites, g_memdup2(record, record->head.size));
    else if (record->head.kind == RL_REC_REPORT)
        keep_report(harvest, record);
}

static enum rl_run_action stop_in_time(void *context, const struct rl_model *model)
{
    const struct harvest *harvest = context;
    const enum rl_run_action action = rl_stop_when_failed(NULL, model);
    if (harvest->deadline == 0 || action == RL_STOP_NOW)
        return action;
    return rl_now() >= harvest->deadline ? RL_STOP_NOW : RL_CONTINUE;
}

static void add_record(struct rl_run *run, union rl_any_record *record)
{
    record->head.time = run->model->time;
    rl_model_apply(run->model, record);
    if (run->trace.file != NULL)
        rl_trace_write(&run->trace, &record->head);
}

/* The second launch's sites follow the first's. */
static void add_renumbered(struct rl_run *run, const struct rl_record *kept, const uint32_t *bases)
{
    union rl_any_record record;
    memcpy(&record, kept, kept->size);
    uint32_t *const of_site[] = {&record.head.site, &record.site.caller, NULL};
    uint32_t *const of_report[] = {&record.head.site, &record.report.other_site,
                                   &record.report.buffer_site, NULL};
    for (uint32_t *const *site = kept->kind == RL_REC_SITE ? of_site : of_report; *site != NULL;
         site++)
        if (**site != 0)
            **site += bases[kept->process];
    add_record(run, &record);
}

/* Those that name their variable come first, and so give the finding its words. */
static int compare_reports(const void *a, const void *b)
{
    const struct rl_report_record *left = *(void *const *)a, *right = *(void *const *)b;
    return (left->buffer_site == 0) - (right->buffer_site == 0);
}

static void add_harvest(struct rl_run *run, struct harvest *harvest)
{
    uint32_t bases[RL_MAX_RANKS];
    for (int rank = 0; rank < run->model->ranks; rank++)
        bases[rank] = run->model->processes[rank].sites->len;
    g_ptr_array_sort(harvest->reports, compare_reports);
    for (guint i = 0; harvest->reports->len > 0 && i < harvest->sites->len; i++)
        add_renumbered(run, harvest->sites->pdata[i], bases);
    for (guint i = 0; i < harvest->reports->len; i++)
        add_renumbered(run, harvest->reports->pdata[i], bases);
}

static struct rl_launch plan_second(const struct rl_launch *first, struct harvest *harvest)
{
    struct rl_launch second = rl_launch_again(first);
    second.finds_races = true;
    second.observer =
        (struct rl_observer){.record = keep, .sampled = stop_in_time, .context = harvest};
    second.limits.seconds *= SLOWDOWN;
    second.limits.cpu_seconds *= SLOWDOWN;
    return second;
}

static enum rl_thread_coverage coverage_of(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (model->processes[rank].exited && model->processes[rank].state.flags == 0)
            return RL_THREADS_NO_DETECTOR;
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        if (!process->exited || process->exit_signal != 0 || rl_ended_fatally(process))
            return RL_THREADS_CUT_SHORT;
    }
    return RL_THREADS_CHECKED;
}

static bool launch_second(struct rl_run *first, enum rl_thread_coverage *coverage, GError **error)
{
    const struct rl_thread_check *check = first->launch->thread_check;
    g_autoptr(GPtrArray) sites = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func(g_free);
    struct harvest harvest = {.sites = sites, .reports = reports};
    struct rl_launch launch = plan_second(first->launch, &harvest);
    g_autoptr(rl_model) model = rl_model_new(false);
    *coverage = RL_THREADS_NO_DETECTOR;
    if (!check->prepare(check->context, &launch, error))
        return false;
    if (launch.command == NULL)
        return true;
    if (!rl_launch(&launch, first->scratch, model, error))
        return false;
    /* A race is reason enough for it to have ended early. */
    *coverage = harvest.deadline != 0 ? RL_THREADS_CHECKED : coverage_of(model);
    add_harvest(first, &harvest);
    return true;
}

bool rl_check_threads(struct rl_run *first, GError **error)
{
    const struct rl_thread_check *check = first->launch->thread_check;
    enum rl_thread_coverage coverage = check->obstacle;
    if (coverage == RL_THREADS_CHECKED && !is_worth_checking(first->model))
        coverage = RL_THREADS_AFTER_FAILURE;
    if (coverage == RL_THREADS_CHECKED && !launch_second(first, &coverage, error))
        return false;
    if (coverage == RL_THREADS_NO_DETECTOR && check->is_required)
        return rl_fail(error, RL_EXIT_CANNOT_RUN,
                       "this stage looks for races with gcc's ThreadSanitizer, which does not "
                       "work on this machine. docs/threads.md says what may mend that.");
    union rl_any_record record;
    record.threads =
        (struct rl_threads_record){RL_HEAD(RL_REC_THREADS, record.threads), .coverage = coverage};
    record.head.process = RL_NO_PROCESS;
    add_record(first, &record);
    return true;
}
