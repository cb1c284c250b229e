/*
 * Stage 14.3: kernels and transfers, in order. Each function has one fault, and both often work on
 * a real card. Find and mend them. `stream` was made with cudaStreamNonBlocking.
 *
 * The rule: no staging copy.
 */
#include "lab.h"

enum {
    THREADS = 256
};

static __global__ void square(float *values, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= values[i];
}

/* Squares the array, and stores the squares at `target`. */
void square_then_put(ucp_worker_h worker, cudaStream_t stream, remote target, float *device, int n)
{
    const size_t bytes = n * sizeof(float);
    square<<<(n + THREADS - 1) / THREADS, THREADS, 0, stream>>>(device, n);
    //> begin
    cudaStreamSynchronize(stream);
    //| cudaStreamSynchronize(0);
    //> end
    wait_for(worker,
             ucp_put_nbx(target.endpoint, device, bytes, target.address, target.key, NO_OPTIONS));
    wait_for(worker, ucp_ep_flush_nbx(target.endpoint, NO_OPTIONS));
}

/* Fills the array from `source`, and squares it. The caller waits for the stream. */
void get_then_square(ucp_worker_h worker, cudaStream_t stream, remote source, float *device, int n)
{
    const size_t bytes = n * sizeof(float);
    ucs_status_ptr_t request =
        ucp_get_nbx(source.endpoint, device, bytes, source.address, source.key, NO_OPTIONS);
    //> begin
    wait_for(worker, request);
    //> end
    square<<<(n + THREADS - 1) / THREADS, THREADS, 0, stream>>>(device, n);
    //> begin
    //| wait_for(worker, request);
    //> end
}
