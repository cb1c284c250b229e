/*
 * Stage 6.5: tags and masks. Ranks send each other single ints of several kinds, and the receiver
 * takes them in an order of its own choosing. A sender's rank and a kind are each from 0 to 65535.
 * How they are laid out in a tag is up to you, since you write both ends.
 *
 * The rule: one message for each value. wait_for is supplied.
 */
#include "lab.h"
//> begin

/* The sender in the upper half, and the kind in the lower. */
#define KIND_BITS ((ucp_tag_t)0xffffffff)
#define EVERY_BIT (~(ucp_tag_t)0)

static ucp_tag_t tag_of(int sender, int kind)
{
    return (ucp_tag_t)sender << 32 | (ucp_tag_t)kind;
}
//> end

/* Starts to send *value, and returns what UCP returned. The caller does the waiting. */
ucs_status_ptr_t start_send(ucp_ep_h endpoint, int sender, int kind, const int *value)
{
    //> begin
    return ucp_tag_send_nbx(endpoint, value, sizeof *value, tag_of(sender, kind), NO_OPTIONS);
    //| /* Your code goes here. */
    //| return NULL;
    //> end
}

/* Returns the value of this kind from this sender. */
int receive_from(ucp_worker_h worker, int sender, int kind)
{
    int value = 0;
    //> begin
    const ucp_tag_t tag = tag_of(sender, kind);
    wait_for(worker, ucp_tag_recv_nbx(worker, &value, sizeof value, tag, EVERY_BIT, NO_OPTIONS));
    //| /* Your code goes here. */
    //> end
    return value;
}

/* Returns a value of this kind from any rank, and sets *sender to that rank. */
int receive_from_anyone(ucp_worker_h worker, int kind, int *sender)
{
    //> begin
    ucp_tag_recv_info_t info;
    while (ucp_tag_probe_nb(worker, tag_of(0, kind), KIND_BITS, 0, &info) == NULL)
        ucp_worker_progress(worker);
    *sender = (int)(info.sender_tag >> 32);
    return receive_from(worker, *sender, kind);
    //| /* Your code goes here. */
    //| return 0;
    //> end
}
