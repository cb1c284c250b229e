#include "checked.h"

#include "diagnose/diagnose.h"
#include "suite.h"

static void accept_report(void *model, union rl_any_record *record)
{
    rl_model_apply(model, record);
}

checked_run *checked_run_new(int ranks)
{
    checked_run *run = g_new0(checked_run, 1);
    run->model = rl_model_new(false);
    union rl_any_record record = {
        .run = {RL_HEAD(RL_REC_RUN, record.run), (uint32_t)ranks, RL_RUN_STRICT, 0}};
    rl_model_apply(run->model, &record);
    run->checker = rl_checker_new(run->model, accept_report, run->model);
    for (int rank = 0; rank < ranks; rank++)
        for (uint32_t site = 1; site <= CHECKED_LINES; site++)
            checked_site(run, rank, site, "MPI_Call");
    return run;
}

void checked_run_free(checked_run *run)
{
    rl_checker_free(run->checker);
    rl_model_free(run->model);
    g_free(run);
}

void checked_add(checked_run *run, int rank, uint32_t site, union rl_any_record *record)
{
    record->head.process = (uint32_t)rank;
    record->head.site = site;
    record->head.thread = run->thread;
    assert_true(rl_record_normalise(record));
    rl_model_apply(run->model, record);
    rl_checker_add(run->checker, record);
}

void checked_site(checked_run *run, int rank, uint32_t site, const char *call)
{
    union rl_any_record record = {.site = {RL_HEAD(RL_REC_SITE, record.site), .line = site}};
    rl_record_set_texts(&record, (const char *const[]){call, "", "a.c"}, 3);
    checked_add(run, rank, site, &record);
}

struct rl_op checked_start(checked_run *run, int rank, uint32_t site, struct rl_op op)
{
    op.id = ++run->last_id;
    op.api = RL_API_MPI;
    op.site = site;
    if (op.channel == RL_CHANNEL_UNKNOWN)
        op.channel = RL_CHANNEL_WORLD;
    union rl_any_record record = {.op = {RL_HEAD(RL_REC_START, record.op), op}};
    checked_add(run, rank, site, &record);
    return op;
}

void checked_finish(checked_run *run, int rank, struct rl_op op)
{
    union rl_any_record record = {.op = {RL_HEAD(RL_REC_FINISH, record.op), op}};
    checked_add(run, rank, op.site, &record);
}

void checked_message(checked_run *run, int from, int to)
{
    const struct rl_op send = {.kind = RL_OP_SEND, .peer = to, .tag = 99};
    const struct rl_op receive = {.kind = RL_OP_RECV, .peer = from, .tag = 99};
    checked_finish(run, from, checked_start(run, from, CHECKED_LINES, send));
    checked_finish(run, to, checked_start(run, to, CHECKED_LINES, receive));
}

GPtrArray *checked_findings(checked_run *run)
{
    for (int rank = 0; rank < run->model->ranks; rank++)
        run->model->processes[rank].exited = true;
    rl_checker_finish(run->checker);
    return rl_diagnose(run->model);
}
