/*
 * The reference GPU algorithms. Every pointer is to device memory, matrices are stored row by row,
 * and no output may overlap an input. Each call queues its work on `stream` and returns at once,
 * so a fault inside a kernel is reported by a later call that waits.
 */
#ifndef RANKLAB_CUDA_H
#define RANKLAB_CUDA_H

#include <cuda_runtime.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t rl_cuda_add(const float *a, const float *b, float *sum, size_t n, cudaStream_t stream);

/* A total that does not fit in an int wraps round. The total of no values is 0. */
cudaError_t rl_cuda_sum(const int *values, size_t n, int *total, cudaStream_t stream);

/* `in` is rows x columns, and `out` is columns x rows. */
cudaError_t rl_cuda_transpose(const float *in, float *out, int rows, int columns,
                              cudaStream_t stream);

/* c = a b, where a is m x k, b is k x n and c is m x n. */
cudaError_t rl_cuda_multiply(const float *a, const float *b, float *c, int m, int n, int k,
                             cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
