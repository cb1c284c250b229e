/*
 * Stage 12.2: ask the device. Find out what a GPU is made of, and work out the most that it can do.
 * All three functions run on the host. `struct gpu_facts` is in lab.h.
 */
#include "lab.h"

/* Fills in *facts. Returns cudaSuccess, or the error of the first CUDA call that fails. */
cudaError_t query_gpu(int device, struct gpu_facts *facts)
{
    /* Your code goes here. */
    return cudaSuccess;
}

/* Billions of floating-point operations a second. Each lane does two in every clock cycle. */
double peak_gigaflops(struct gpu_facts facts, int lanes_per_sm)
{
    /* Your code goes here. */
    return 0;
}

/* Billions of bytes a second. The bus carries its full width twice in every memory clock cycle. */
double peak_gigabytes(struct gpu_facts facts)
{
    /* Your code goes here. */
    return 0;
}
