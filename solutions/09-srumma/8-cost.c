/*
 * Stage 9.8: the cost model. Predict the seconds that n by n matrices take on a grid of p by q,
 * by the lesson's formulas. It is graded on made-up machines, and then tried on this one.
 */
#include "lab.h"

struct prediction predict(struct machine machine, int n, int p, int q)
{
    struct prediction times = {0};
    //> begin
    const double block_words = (double)n * n / (p * q);
    const int blocks = (q - 1) + (p - 1);
    const double wire = block_words * sizeof(double) * machine.t_w;
    const double gets = blocks * (2 * machine.t_s + wire);

    times.compute = 2 * block_words * n / machine.flops;
    times.by_messages = times.compute + blocks * (3 * machine.t_s + wire);
    if (machine.overlaps)
        times.by_get = gets > times.compute ? gets : times.compute;
    else
        times.by_get = times.compute + gets;
    //| /* Your code goes here. */
    //> end
    return times;
}
