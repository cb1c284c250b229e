#include <ranklab/judge_gpu.h>

enum {
    FEWEST_THREADS = 1024
};

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "n = %d", c->size);
    const float *a = rl_give_whole_floats(c, "a", c->size, 1, 999);
    const float *b = rl_give_whole_floats(c, "b", c->size, 1, 999);
    float *sum = rl_want(c, 0, "sum", RL_FLOAT, c->size);
    for (int i = 0; i < c->size; i++)
        sum[i] = a[i] + b[i];
}

void rl_judge_assess(rl_case *c)
{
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
}
