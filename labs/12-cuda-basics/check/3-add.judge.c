#include "common.h"

enum {
    FEWEST_THREADS = 1024
};

void rl_judge_prepare(rl_case *c)
{
    prepare_vector_add(c);
    rl_tell_all(c, "launch_refused", false);
}

void rl_judge_assess(rl_case *c)
{
    require_launch(c);
    rl_compare_answers(c);
    rl_require_kernel_work(c, 3 * (uint64_t)c->size);
    /* Fewer threads than elements is fine where they loop, but a handful is not a GPU program. */
    const rl_step *launch = rl_first_step(c, 0, RL_STEP_KERNEL, NULL);
    if (launch != NULL && c->size > 4 * FEWEST_THREADS && rl_threads_of(launch) < FEWEST_THREADS)
        rl_reject(c, RL_WRONG_TRAFFIC, launch,
                  "One GPU thread is far slower than a CPU. Launch enough blocks to give each "
                  "element a thread.",
                  "the answer is right, but the number of threads is only %" PRIu64,
                  rl_threads_of(launch));
    require_memory_freed(c);
}
