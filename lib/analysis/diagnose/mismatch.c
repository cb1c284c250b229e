/* Ranks that have met in one turn of a communicator with different collective calls. */
#include "diagnose/diagnose.h"
#include "diagnose/waits.h"

static const struct rl_op *awaited_collective(const struct rl_process *process)
{
    const struct rl_op *op = rl_stands_in_call(process) ? rl_awaited(process) : NULL;
    return op != NULL && op->kind == RL_OP_COLLECTIVE && op->sequence != 0 ? op : NULL;
}

static bool same_turn(const struct rl_op *a, const struct rl_op *b)
{
    return b != NULL && a->channel == b->channel && a->sequence == b->sequence;
}

static struct rl_finding *contrast(const struct rl_model *model, int rank, int other)
{
    const struct rl_op *ours = awaited_collective(&model->processes[rank]);
    const struct rl_op *theirs = awaited_collective(&model->processes[other]);
    if (ours == NULL || !same_turn(ours, theirs) || ours->channel == RL_CHANNEL_LIFETIME)
        return NULL;
    const char *our_call = rl_model_site(model, rank, ours->site)->name;
    const char *their_call = rl_model_site(model, other, theirs->site)->name;
    if (strcmp(our_call, their_call) != 0) {
        struct rl_finding *finding =
            rl_finding_new("collective-mismatch", "rank %d calls %s where rank %d calls %s", rank,
                           our_call, other, their_call);
        finding->advice = g_strdup(rl_advice_on_file_calls(our_call, their_call));
        return finding;
    }
    if (ours->tag != theirs->tag)
        return rl_finding_new("collective-mismatch", "ranks %d and %d give %s different roots",
                              rank, other, our_call);
    return NULL;
}

struct rl_finding *rl_collective_mismatch(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_op *ours = awaited_collective(&model->processes[rank]);
        struct rl_finding *finding = NULL;
        for (int other = rank + 1; ours != NULL && !finding && other < model->ranks; other++)
            finding = contrast(model, rank, other);
        if (finding == NULL)
            continue;
        for (int member = 0; member < model->ranks; member++) {
            const struct rl_op *op = awaited_collective(&model->processes[member]);
            if (!same_turn(ours, op))
                continue;
            g_autofree char *root =
                op->tag != 0 ? g_strdup_printf("names rank %d as the root", (int)op->tag - 1)
                             : NULL;
            rl_finding_cite(finding, member, rl_model_site(model, member, op->site), root);
        }
        if (finding->advice == NULL)
            finding->advice = g_strdup("Every rank of a communicator must make the same collective "
                                       "calls, in the same order and with the same root.");
        return finding;
    }
    return NULL;
}
