/* Lab 13: the shapes of the launches, the kernels that you write, and one supplied function. */
#ifndef LAB_H
#define LAB_H

enum {
    THREADS = 256,        /* in a block, in stages 13.1 to 13.6 */
    WARP = 32,            /* threads in a warp */
    RADIUS = 4,           /* stage 13.1 */
    ITEMS_PER_THREAD = 4, /* stage 13.5 */
    TRANSPOSE_TILE = 32,  /* stage 13.7: a block is this many threads each way */
    MULTIPLY_TILE = 16,   /* stage 13.8: likewise */
};

/* The judges are plain C, and need only the numbers above. */
#ifdef __cplusplus
#include <cuda_runtime.h>

/* You write these. The check launches them, and every pointer is to device memory. */
__global__ void window_sums(const int *in, int *out, int n);
__global__ void running_totals(const int *in, int *out, int n);
__global__ void sum_without_divergence(const int *in, int *sums, int n);
__global__ void sum_without_conflicts(const int *in, int *sums, int n);
__global__ void sum_while_loading(const int *in, int *sums, int n);
__global__ void sum_with_shuffles(const int *in, int *sums, int n);
__global__ void transpose(const float *in, float *out, int rows, int columns);
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k);

/*
 * Supplied: the simplest tree. Every thread of the block calls it with one value, and what it
 * returns to thread 0 is the total of them all. It passes 9 barriers.
 */
static inline __device__ int simple_block_sum(int value)
{
    __shared__ int partial[THREADS];
    const int t = threadIdx.x;
    partial[t] = value;
    __syncthreads();
    for (int stride = 1; stride < THREADS; stride *= 2) {
        if (t % (2 * stride) == 0)
            partial[t] += partial[t + stride];
        __syncthreads();
    }
    return partial[t];
}
#endif

#endif
