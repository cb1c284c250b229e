/*
 * Stage 6.2: a worker and its address. Make a worker for use by a single thread, and leave it in
 * *worker. Return a copy of its address, in memory from malloc, and give UCP's own copy back.
 *
 * From here on you may assume that calls succeed, unless a stage says otherwise.
 */
#include "lab.h"

struct address make_worker(ucp_context_h context, ucp_worker_h *worker)
{
    struct address copy = {NULL, 0};
    //> begin
    const ucp_worker_params_t params = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                        .thread_mode = UCS_THREAD_MODE_SINGLE};
    ucp_worker_create(context, &params, worker);

    /* Its length depends on the machine and the transports, so only UCP can say. */
    ucp_address_t *address;
    ucp_worker_get_address(*worker, &address, &copy.length);
    copy.bytes = malloc(copy.length);
    memcpy(copy.bytes, address, copy.length);
    ucp_worker_release_address(*worker, address);
    //| /* Your code goes here. */
    //> end
    return copy;
}
