/*
 * Stage 7.2: a remote key. One rank has mapped a region, and calls send_key. The rank at the other
 * end of `endpoint` calls receive_key, and must then be able to reach the region.
 *
 * Use tagged messages, with any tags. A packed key has at most MAX_KEY_BYTES bytes.
 */
#include "lab.h"

/* `base` is where the region starts. Release whatever you pack. */
void send_key(ucp_context_h context, ucp_worker_h worker, ucp_ep_h endpoint, ucp_mem_h memory,
              void *base)
{
    /* Your code goes here. */
}

/* The caller destroys the key. */
struct remote receive_key(ucp_worker_h worker, ucp_ep_h endpoint)
{
    struct remote region = {.endpoint = endpoint};
    /* Your code goes here. */
    return region;
}
