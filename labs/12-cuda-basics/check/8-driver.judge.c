#include "common.h"

#include <string.h>

void rl_judge_prepare(rl_case *c)
{
    prepare_vector_add(c);
}

void rl_judge_assess(rl_case *c)
{
    rl_compare_answers(c);
    rl_require_kernel_work(c, 3 * (uint64_t)c->size);
    /* The supplied module was compiled from no file, so a kernel with lines is the student's. */
    const rl_step *line = rl_worst_line(c, RL_SECTORS);
    if (line != NULL && line->line > 0 && line->file != NULL && strstr(line->file, ".cu") != NULL)
        rl_reject(c, RL_FORBIDDEN_CALL, line,
                  "Load `ptx` with cuModuleLoadData, and start its kernel with cuLaunchKernel.",
                  "the answer comes from a kernel of your own, not from the supplied module");
    require_memory_freed(c);
    rl_require_release(c, "cuDevicePrimaryCtxRetain", "cuDevicePrimaryCtxRelease");
}
