/*
 * Stage 14.1: staging through the host. This UCX knows nothing of CUDA, so it must never be given
 * a device pointer. `target` and `source` lead to n floats in another rank's host memory.
 *
 * The rule: the array crosses once, and a put has landed when its function returns.
 */
#include "lab.h"

void put_staged(ucp_worker_h worker, remote target, const float *device, int n)
{
    //> begin
    const size_t bytes = n * sizeof(float);
    float *host = (float *)malloc(bytes);
    cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
    wait_for(worker,
             ucp_put_nbx(target.endpoint, host, bytes, target.address, target.key, NO_OPTIONS));
    wait_for(worker, ucp_ep_flush_nbx(target.endpoint, NO_OPTIONS));
    free(host);
    //| /* Your code goes here. */
    //> end
}

void get_staged(ucp_worker_h worker, remote source, float *device, int n)
{
    //> begin
    const size_t bytes = n * sizeof(float);
    float *host = (float *)malloc(bytes);
    wait_for(worker,
             ucp_get_nbx(source.endpoint, host, bytes, source.address, source.key, NO_OPTIONS));
    cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
    free(host);
    //| /* Your code goes here. */
    //> end
}
