/*
 * Stage 6.3: an endpoint. `socket` is a TCP connection to a partner rank, which is running this
 * same function. Swap addresses with it, and return an endpoint from `worker` to its worker.
 * Have UCP describe the endpoint to `report`.
 *
 * The partner's address may not be as long as your own. Use write_all and read_all, from lab.h.
 */
#include "lab.h"

ucp_ep_h connect_over(int socket, ucp_worker_h worker, struct address own, FILE *report)
{
    ucp_ep_h endpoint = NULL;
    /* Your code goes here. */
    return endpoint;
}
