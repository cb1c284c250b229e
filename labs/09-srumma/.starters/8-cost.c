/*
 * Stage 9.8: the cost model. Predict the seconds that n by n matrices take on a grid of p by q,
 * by the lesson's formulas. It is graded on made-up machines, and then tried on this one.
 */
#include "lab.h"

struct prediction predict(struct machine machine, int n, int p, int q)
{
    struct prediction times = {0};
    /* Your code goes here. */
    return times;
}
