#include "../lab.h"

#include <ranklab/stage.h>

static struct processor processor_named(const char *name)
{
    return {rl_doubles(name)[0], rl_doubles(name)[1]};
}

int main(void)
{
    while (rl_next_case()) {
        const struct processor cpu = processor_named("cpu {flops/s, bytes/s}"),
                               gpu = processor_named("gpu {flops/s, bytes/s}");
        const double *wire = rl_doubles("link {s, bytes/s}");
        const struct link link = {wire[0], wire[1]};
        const double *work = rl_doubles("job {flops, bytes, in, out}");
        const struct job job = {work[0], work[1], work[2], work[3]};
        *rl_doubles("pass_seconds on the cpu") = pass_seconds(cpu, job);
        *rl_doubles("pass_seconds on the gpu") = pass_seconds(gpu, job);
        *rl_doubles("offload_seconds") = offload_seconds(gpu, link, job, rl_int("passes"));
        *rl_ints("break_even_passes") = break_even_passes(cpu, gpu, link, job);
    }
    return 0;
}
