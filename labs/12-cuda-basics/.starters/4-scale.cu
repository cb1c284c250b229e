/*
 * Stage 12.4: silent failures. `scale` multiplies n values, which are already in DEVICE memory,
 * by a factor.
 *
 * The starter was tried on 1,024 values and gave the right answer. It has two bugs, and a real
 * GPU would print no word about either. Find and mend them.
 */
#include "lab.h"

__global__ void scale_each(float *values, float factor, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n)
        values[i] *= factor;
}

void scale(float *values, float factor, int n)
{
    const int threads = 256;
    const int blocks = (n + threads - 1) / threads;
    scale_each<<<threads, blocks>>>(values, factor, n);
}
