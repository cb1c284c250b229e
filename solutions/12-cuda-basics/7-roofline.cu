/*
 * Stage 12.7: when the CPU wins. Predict whether a job is worth sending to the GPU.
 * There is no kernel here, only arithmetic on the host. The structs are in lab.h.
 */
#include "lab.h"

#include <math.h>

/* The least time for one pass of the job, with the data already in the processor's own memory. */
double pass_seconds(struct processor processor, struct job job)
{
    //> begin
    /* Computing and fetching overlap, so the slower of the two sets the pace. */
    return fmax(job.flops / processor.flops_per_second, job.bytes / processor.bytes_per_second);
    //| /* Your code goes here. */
    //| return 0;
    //> end
}

/* One copy to the GPU, then so many passes there, then one copy back. Nothing overlaps. */
double offload_seconds(struct processor gpu, struct link link, struct job job, int passes)
{
    //> begin
    const double copies = 2 * link.latency + (job.bytes_in + job.bytes_out) / link.bytes_per_second;
    return copies + passes * pass_seconds(gpu, job);
    //| /* Your code goes here. */
    //| return 0;
    //> end
}

/* The fewest passes for which offloading takes less time than the CPU, or 0 if it never does. */
int break_even_passes(struct processor cpu, struct processor gpu, struct link link, struct job job)
{
    //> begin
    const double saved_each_pass = pass_seconds(cpu, job) - pass_seconds(gpu, job);
    if (saved_each_pass <= 0)
        return 0;
    return (int)(offload_seconds(gpu, link, job, 0) / saved_each_pass) + 1;
    //| /* Your code goes here. */
    //| return 0;
    //> end
}
