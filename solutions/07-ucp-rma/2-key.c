/*
 * Stage 7.2: a remote key. One rank has mapped a region, and calls send_key. The rank at the other
 * end of `endpoint` calls receive_key, and must then be able to reach the region.
 *
 * Use tagged messages, with any tags. A packed key has at most MAX_KEY_BYTES bytes.
 */
#include "lab.h"
//> begin

/* The key does not say where the region is, so its address travels with it. */
struct invitation {
    uint64_t address;
    char key[MAX_KEY_BYTES];
};
//> end

/* `base` is where the region starts. Release whatever you pack. */
void send_key(ucp_context_h context, ucp_worker_h worker, ucp_ep_h endpoint, ucp_mem_h memory,
              void *base)
{
    //> begin
    struct invitation invitation = {.address = (uintptr_t)base};
    void *packed;
    size_t length;
    ucp_rkey_pack(context, memory, &packed, &length);
    memcpy(invitation.key, packed, length);
    ucp_rkey_buffer_release(packed);

    const size_t bytes = sizeof invitation.address + length;
    wait_for(worker, ucp_tag_send_nbx(endpoint, &invitation, bytes, 1, NO_OPTIONS));
    //| /* Your code goes here. */
    //> end
}

/* The caller destroys the key. */
struct remote receive_key(ucp_worker_h worker, ucp_ep_h endpoint)
{
    struct remote region = {.endpoint = endpoint};
    //> begin
    struct invitation invitation;
    wait_for(worker,
             ucp_tag_recv_nbx(worker, &invitation, sizeof invitation, 1, ~0ULL, NO_OPTIONS));
    region.address = invitation.address;
    ucp_ep_rkey_unpack(endpoint, invitation.key, &region.key);
    //| /* Your code goes here. */
    //> end
    return region;
}
