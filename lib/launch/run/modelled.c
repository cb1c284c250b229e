/*
 * The trace of a run on a modelled machine. Ranks stamp their own records with modelled time. This
 * puts the collector's records on that clock too, and keeps the real one for finding hangs.
 */
#include "machines/machine_file.h"
#include "run/run.h"

struct rl_sim_plan rl_run_sim_plan(const struct rl_run *run)
{
    const struct rl_launch *launch = run->launch;
    return (struct rl_sim_plan){.machine = *launch->machine,
                                .ranks = launch->ranks,
                                .processes = run->processes,
                                .cores_per_rank = rl_cores_per_rank(launch->machine)};
}

bool rl_run_write_plan(const struct rl_run *run, GError **error)
{
    const struct rl_sim_plan plan = rl_run_sim_plan(run);
    g_autofree char *path = g_strdup_printf(RL_PLAN_PATH, run->shared);
    return rl_machine_holds(&plan.machine, plan.ranks, error) &&
           g_file_set_contents_full(path, (const char *)&plan, sizeof plan,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error);
}

void rl_run_record_machine(struct rl_run *run)
{
    const struct rl_sim_plan plan = rl_run_sim_plan(run);
    g_autofree char *text = rl_machine_text(&plan.machine);
    union rl_any_record record;
    record.machine = (struct rl_machine_record){.head = RL_HEAD(RL_REC_MACHINE, record.machine),
                                                .cores_per_rank = (uint32_t)plan.cores_per_rank};
    record.head.process = RL_NO_PROCESS;
    rl_record_set_texts(&record, (const char *const[]){plan.machine.name, text}, 2);
    rl_run_accept(run, &record);
}

static uint64_t clock_of(const struct rl_run *run, uint32_t process)
{
    const uint64_t shown = run->collector != NULL
                               ? rl_collector_block(run->collector, (int)process)->modelled_time
                               : 0;
    return MAX(MAX(shown, run->modelled.reached[process]), RL_MODELLED_ORIGIN);
}

uint64_t rl_run_time(struct rl_run *run)
{
    if (run->launch->machine == NULL)
        return rl_now();
    for (int process = 0; process < run->processes; process++)
        run->modelled.latest = MAX(run->modelled.latest, clock_of(run, (uint32_t)process));
    return run->modelled.latest;
}

/* A thread that the machine does not follow, or a handler of a crash, reads the real clock. */
static bool is_on_real_clock(const struct rl_run *run, const struct rl_record *head)
{
    return head->kind == RL_REC_OUTPUT || head->kind == RL_REC_EXIT ||
           (head->time >= run->start && head->time > clock_of(run, head->process) &&
            head->time <= rl_now());
}

void rl_run_restamp(struct rl_run *run, union rl_any_record *record)
{
    struct rl_record *head = &record->head;
    if (head->kind == RL_REC_STATE)
        record->state.real_time = head->time - run->start;
    if (rl_is_snapshot(head)) {
        head->time = run->modelled.latest;
    } else if (head->process >= (uint32_t)run->processes) {
        head->time = rl_run_time(run);
    } else {
        if (is_on_real_clock(run, head))
            head->time = clock_of(run, head->process);
        uint64_t *reached = &run->modelled.reached[head->process];
        *reached = MAX(*reached, head->time);
    }
}
