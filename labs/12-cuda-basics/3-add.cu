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
    /* Your code goes here. */
}

void vector_add(const float *a, const float *b, float *sum, int n)
{
    /* Your code goes here. */
}
