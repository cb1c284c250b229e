#include <ranklab/judge.h>
#include <string.h>

static bool is_close(const rl_step *step)
{
    return step->kind == RL_STEP_CALL && (strstr(step->name, "ucp_ep_close") != NULL ||
                                          strcmp(step->name, "ucp_ep_destroy") == 0);
}

static void judge_rank(rl_case *c, int rank)
{
    const rl_step *destroy = rl_first_step(c, rank, RL_STEP_CALL, "ucp_worker_destroy");
    int closed = 0, closing = 0;
    bool met = false;
    if (destroy == NULL || rl_first_step(c, rank, RL_STEP_CALL, "ucp_cleanup") == NULL) {
        rl_reject(c, RL_LEAK, NULL, NULL, "rank %d does not end both its worker and its context",
                  rank);
        return;
    }
    for (const rl_step *step = rl_steps(c, rank); step != destroy; step++) {
        closed += is_close(step);
        closing += (step->kind == RL_STEP_FLUSH) - (step->kind == RL_STEP_FLUSH_DONE);
        if (is_close(step) || step->kind == RL_STEP_MARK)
            met = step->kind == RL_STEP_MARK;
    }
    if (rl_first_step(c, rank, RL_STEP_CALL, "ucp_request_cancel") == NULL)
        rl_reject(c, RL_LEAK, destroy,
                  "Freeing a request does not stop its operation: the receive stays posted, and "
                  "its buffer stays UCP's. Cancel it, and wait for that.",
                  "the worker is destroyed with a receive still posted");
    if (closed < c->ranks || closing > 0)
        rl_reject(c, RL_LEAK, destroy,
                  "Closing is an operation like any other, with a result to wait for.",
                  "the worker is destroyed before its endpoints have finished closing");
    if (!met)
        rl_reject(c, RL_WRONG_TRAFFIC, destroy,
                  "Another rank's close may need an answer from this worker, and over tcp it fails "
                  "if the worker is gone. Call meet_others after closing.",
                  "rank %d destroys its worker without knowing that the others have closed their "
                  "endpoints",
                  rank);
}

void rl_judge_assess(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++)
        judge_rank(c, rank);
}
