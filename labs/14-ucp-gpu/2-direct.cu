/*
 * Stage 14.2: device buffers. This UCX knows CUDA. `target` and `source` lead to n floats in
 * another rank's device memory, which that rank has mapped with your map_device.
 *
 * The rule: no staging copy, and a put has landed when its function returns.
 */
#include "lab.h"

ucp_mem_h map_device(ucp_context_h context, float *device, int n)
{
    ucp_mem_h memory = NULL;
    /* Your code goes here. */
    return memory;
}

void put_direct(ucp_worker_h worker, remote target, const float *device, int n)
{
    /* Your code goes here. */
}

void get_direct(ucp_worker_h worker, remote source, float *device, int n)
{
    /* Your code goes here. */
}
