/*
 * Stage 13.3: no divergence. Block b adds up its THREADS inputs, and leaves the total in sums[b].
 * The last block may have fewer.
 *
 * The starter is right, but its working threads are scattered over all the warps.
 * The rules: keep a tree in shared memory, with at most 16 divergent branches a block.
 */
#include "lab.h"

__global__ void sum_without_divergence(const int *in, int *sums, int n)
{
    __shared__ int partial[THREADS];
    const int t = threadIdx.x;
    const int i = blockIdx.x * THREADS + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();

    for (int stride = 1; stride < THREADS; stride *= 2) {
        //> begin
        /* The same additions, handed to threads 0, 1, 2 and so on. */
        const int left = 2 * stride * t;
        if (left < THREADS)
            partial[left] += partial[left + stride];
        //| if (t % (2 * stride) == 0)
        //|     partial[t] += partial[t + stride];
        //> end
        __syncthreads();
    }

    if (t == 0)
        sums[blockIdx.x] = partial[0];
}
