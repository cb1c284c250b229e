/*
 * Stage 12.7: when the CPU wins. Predict whether a job is worth sending to the GPU.
 * There is no kernel here, only arithmetic on the host. The structs are in lab.h.
 */
#include "lab.h"

#include <math.h>

/* The least time for one pass of the job, with the data already in the processor's own memory. */
double pass_seconds(struct processor processor, struct job job)
{
    /* Your code goes here. */
    return 0;
}

/* One copy to the GPU, then so many passes there, then one copy back. Nothing overlaps. */
double offload_seconds(struct processor gpu, struct link link, struct job job, int passes)
{
    /* Your code goes here. */
    return 0;
}

/* The fewest passes for which offloading takes less time than the CPU, or 0 if it never does. */
int break_even_passes(struct processor cpu, struct processor gpu, struct link link, struct job job)
{
    /* Your code goes here. */
    return 0;
}
