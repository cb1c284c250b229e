/* The seed that repeats a run that has failed. */
#include "order/counts.h"
#include "order/plan.h"
#include "run/explorer.h"

/* The pipeline keeps this run if it fails, and else the one before it. */
static bool try_to_repeat(rl_exploration *exploration, rl_pipeline *pipeline, const rl_plan *plan,
                          bool *has_failed, GError **error)
{
    g_autoptr(rl_model) model = g_steal_pointer(&pipeline->model);
    g_autoptr(GPtrArray) findings = g_steal_pointer(&pipeline->findings);
    g_autofree char *text = rl_plan_text(plan), *made = NULL;
    const bool works = rl_run_plan(exploration, pipeline, text, &made, error);
    *has_failed = made != NULL && rl_findings_have_error(pipeline->findings);
    if (!*has_failed)
        rl_put_back(pipeline, &model, &findings);
    return works;
}

/* A wildcard in progress that the plan leaves free, and that some message fits. */
static bool find_unknown(const struct rl_model *model, const rl_plan *plan, int *rank,
                         struct rl_op *wildcard, struct rl_rank_set *senders)
{
    for (*rank = 0; *rank < model->ranks; ++*rank)
        RL_EACH (const struct rl_op, op, model->processes[*rank].pending) {
            if (!rl_is_numbered_wildcard(op) || op->sequence > RL_MOST_CHOICES ||
                rl_plan_sender(plan, *rank, op->sequence) != RL_FREE_CHOICE)
                continue;
            *wildcard = *op;
            *senders = (struct rl_rank_set){0};
            for (int from = 0; from < model->ranks; from++)
                if (rl_has_message_for(model, from, *rank, op))
                    rl_rank_set_add(senders, from);
            if (rl_rank_set_next(senders, 0) >= 0)
                return true;
        }
    return false;
}

/*
 * A receive that was never completed has not told whose message it took, and that may be just why
 * the run failed. So each sender is tried, until it fails again.
 */
bool rl_note_failure(rl_exploration *exploration, rl_pipeline *pipeline, const char *choices,
                     GError **error)
{
    g_autoptr(rl_plan) plan = rl_plan_new(pipeline->model->ranks, choices);
    int rank;
    struct rl_op wildcard;
    struct rl_rank_set senders;
    bool is_known = !rl_has_threads_in_mpi(pipeline->model), works = true;
    while (works && is_known && find_unknown(pipeline->model, plan, &rank, &wildcard, &senders)) {
        is_known = wildcard.peer >= 0; /* the seed has chosen */
        for (int from = rl_rank_set_next(&senders, 0); works && from >= 0;
             from = is_known ? -1 : rl_rank_set_next(&senders, from + 1)) {
            rl_plan_choose(plan, rank, wildcard.sequence, from);
            works = is_known || try_to_repeat(exploration, pipeline, plan, &is_known, error);
        }
        if (!is_known)
            rl_plan_choose(plan, rank, wildcard.sequence, RL_FREE_CHOICE);
    }
    g_autofree char *text = rl_plan_text(plan);
    exploration->failed_seed = rl_whole_seed(exploration->explorer, text);
    exploration->may_not_repeat = !is_known || rl_search_is_cut(exploration->explorer->search);
    return works;
}
