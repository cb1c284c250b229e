#include <ranklab/judge.h>
#include <string.h>

/* The driver's own pair of calls comes after the student's, so the general rule would cite it. */
void rl_judge_assess(rl_case *c)
{
    const rl_step *taken = NULL;
    for (const rl_step *step = rl_steps(c, 0); step->kind != RL_STEP_END; step++) {
        if (rl_is_students(step) && strcmp(step->name, "ucp_worker_get_address") == 0)
            taken = step;
        else if (rl_is_students(step) && strcmp(step->name, "ucp_worker_release_address") == 0)
            taken = NULL;
    }
    if (taken != NULL)
        rl_reject(c, RL_LEAK, taken, "The address is UCP's memory. Copy it, and give it back.",
                  "ucp_worker_get_address has no ucp_worker_release_address to match it");
}
