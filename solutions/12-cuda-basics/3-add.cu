/*
 * Stage 12.3: vector add. Set sum[i] = a[i] + b[i] on the GPU, with a thread for each element.
 *
 * The three arrays that vector_add is given are in HOST memory, and n is at least 1.
 * The steps: allocate, copy in, launch, copy back, free.
 */
#include "lab.h"

#include <stdio.h>
#include <stdlib.h>

/* Wrap each CUDA call in this, and a failure names its line instead of passing unseen. */
#define CHECK(call)                                                                   \
    do {                                                                              \
        const cudaError_t checked_ = (call);                                          \
        if (checked_ != cudaSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(checked_)); \
            abort();                                                                  \
        }                                                                             \
    } while (0)

__global__ void add(const float *a, const float *b, float *sum, int n)
{
    //> begin
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = a[i] + b[i];
    //| /* Your code goes here. */
    //> end
}

void vector_add(const float *a, const float *b, float *sum, int n)
{
    //> begin
    const size_t bytes = n * sizeof(float);
    float *device_a, *device_b, *device_sum;
    CHECK(cudaMalloc(&device_a, bytes));
    CHECK(cudaMalloc(&device_b, bytes));
    CHECK(cudaMalloc(&device_sum, bytes));
    CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));

    const int threads = 256;
    const int blocks = (n + threads - 1) / threads;
    add<<<blocks, threads>>>(device_a, device_b, device_sum, n);
    CHECK(cudaGetLastError());

    /* This copy waits for the kernel, so nothing else need. */
    CHECK(cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(device_a));
    CHECK(cudaFree(device_b));
    CHECK(cudaFree(device_sum));
    //| /* Your code goes here. */
    //> end
}
