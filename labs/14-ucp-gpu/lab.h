/* Lab 14: the functions that you write, and those that are supplied. */
#ifndef LAB_H
#define LAB_H

/* Every stage here is CUDA, which is C++. */
#ifdef __cplusplus
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucp/api/ucp.h>

/* The last argument of a call ending in _nbx, when you want none of its options. */
static const ucp_request_param_t no_options = {};
#define NO_OPTIONS (&no_options)

/* Supplied: waits for what a call ending in _nbx has returned, and frees it (stage 6.4). */
ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result);

/* All that it takes to reach a region of another rank's memory (stage 7.2). */
struct remote {
    ucp_ep_h endpoint;
    uint64_t address;
    ucp_rkey_h key;
};

/* In all of these, `device` is an array of n floats from cudaMalloc. */
void put_staged(ucp_worker_h worker, remote target, const float *device, int n);
void get_staged(ucp_worker_h worker, remote source, float *device, int n);

ucp_mem_h map_device(ucp_context_h context, float *device, int n);
void put_direct(ucp_worker_h worker, remote target, const float *device, int n);
void get_direct(ucp_worker_h worker, remote source, float *device, int n);

void square_then_put(ucp_worker_h worker, cudaStream_t stream, remote target, float *device, int n);
void get_then_square(ucp_worker_h worker, cudaStream_t stream, remote source, float *device, int n);
#endif

#endif
