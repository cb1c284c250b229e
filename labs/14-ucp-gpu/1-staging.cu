/*
 * Stage 14.1: staging through the host. This UCX knows nothing of CUDA, so it must never be given
 * a device pointer. `target` and `source` lead to n floats in another rank's host memory.
 *
 * The rule: the array crosses once, and a put has landed when its function returns.
 */
#include "lab.h"

void put_staged(ucp_worker_h worker, remote target, const float *device, int n)
{
    /* Your code goes here. */
}

void get_staged(ucp_worker_h worker, remote source, float *device, int n)
{
    /* Your code goes here. */
}
