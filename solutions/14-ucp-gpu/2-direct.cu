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
    //> begin
    ucp_mem_map_params_t params = {};
    params.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                        UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE;
    params.address = device;
    params.length = n * sizeof(float);
    params.memory_type = UCS_MEMORY_TYPE_CUDA;
    ucp_mem_map(context, &params, &memory);
    //| /* Your code goes here. */
    //> end
    return memory;
}

void put_direct(ucp_worker_h worker, remote target, const float *device, int n)
{
    //> begin
    const size_t bytes = n * sizeof(float);
    wait_for(worker,
             ucp_put_nbx(target.endpoint, device, bytes, target.address, target.key, NO_OPTIONS));
    wait_for(worker, ucp_ep_flush_nbx(target.endpoint, NO_OPTIONS));
    //| /* Your code goes here. */
    //> end
}

void get_direct(ucp_worker_h worker, remote source, float *device, int n)
{
    //> begin
    const size_t bytes = n * sizeof(float);
    wait_for(worker,
             ucp_get_nbx(source.endpoint, device, bytes, source.address, source.key, NO_OPTIONS));
    //| /* Your code goes here. */
    //> end
}
