#include "models.h"

#include "base/clock.h"

rl_model *world_of(int ranks)
{
    rl_model *model = rl_model_new(false);
    union rl_any_record record = {.run = {RL_HEAD(RL_REC_RUN, record.run), (uint32_t)ranks, 0, 0}};
    rl_model_apply(model, &record);
    struct rl_channel world = {.id = RL_CHANNEL_WORLD};
    for (int rank = 0; rank < ranks; rank++)
        rl_rank_set_add(&world.members, rank);
    for (int rank = 0; rank < ranks; rank++) {
        g_array_append_val(model->processes[rank].channels, world);
        model->processes[rank].still_for = RL_MILLISECOND;
    }
    return model;
}

struct rl_op *wait_in(rl_model *model, int rank, enum rl_op_kind kind, int peer)
{
    struct rl_process *process = &model->processes[rank];
    const struct rl_op op = {.id = process->pending->len + 1,
                             .channel = RL_CHANNEL_WORLD,
                             .sequence = kind != RL_OP_RECV && kind != RL_OP_PROBE,
                             .peer = peer,
                             .kind = kind,
                             .flags = RL_OP_AWAITED};
    process->wait = RL_WAIT_ALL;
    g_array_append_vals(process->pending, &op, 1);
    if (kind == RL_OP_SEND)
        g_array_append_vals(
            process->envelopes,
            &(struct rl_envelope){.channel = RL_CHANNEL_WORLD, .sent = 1, .peer = peer}, 1);
    if (kind == RL_OP_COLLECTIVE)
        g_array_index(process->channels, struct rl_channel, 0).collectives = 1;
    return &g_array_index(process->pending, struct rl_op, process->pending->len - 1);
}

uint32_t site_at(rl_model *model, int rank, enum rl_api api, const char *call, uint32_t line)
{
    union rl_any_record record = {
        .site = {.head = RL_HEAD(RL_REC_SITE, record.site), .line = line, .api = api}};
    record.head.process = (uint32_t)rank;
    record.head.site = MAX(model->processes[rank].sites->len, 1);
    rl_record_set_texts(&record, (const char *const[]){call, "program", "program.c", "main"}, 4);
    rl_model_apply(model, &record);
    return record.head.site;
}

void stop_for_time(rl_model *model)
{
    union rl_any_record record = {.report = {.head = RL_HEAD(RL_REC_REPORT, record.report)}};
    record.head.process = RL_NO_PROCESS;
    rl_record_set_texts(&record, (const char *const[]){"timeout", "stopped", ""}, 3);
    rl_model_apply(model, &record);
}
