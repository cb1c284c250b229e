/*
 * Stage 13.4: no bank conflicts. The same job as stage 13.3: block b leaves the total of its
 * THREADS inputs in sums[b].
 *
 * The rules: a tree in shared memory, with at most 16 divergent branches and 4 bank conflicts
 * a block.
 */
#include "lab.h"

__global__ void sum_without_conflicts(const int *in, int *sums, int n)
{
    __shared__ int partial[THREADS];
    const int t = threadIdx.x;
    const int i = blockIdx.x * THREADS + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();

    /* Your tree goes here. It leaves the total in partial[0]. */

    if (t == 0)
        sums[blockIdx.x] = partial[0];
}
