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
    //> begin
    /* A socket holds a few kilobytes unread, so both ends can write first. */
    write_all(socket, &own.length, sizeof own.length);
    write_all(socket, own.bytes, own.length);
    struct address theirs;
    read_all(socket, &theirs.length, sizeof theirs.length);
    theirs.bytes = malloc(theirs.length);
    read_all(socket, theirs.bytes, theirs.length);

    const ucp_ep_params_t params = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = theirs.bytes};
    ucp_ep_create(worker, &params, &endpoint);
    free(theirs.bytes); /* the endpoint has taken what it needs */
    ucp_ep_print_info(endpoint, report);
    //| /* Your code goes here. */
    //> end
    return endpoint;
}
