/*
 * Stage 6.5: tags and masks. Ranks send each other single ints of several kinds, and the receiver
 * takes them in an order of its own choosing. A sender's rank and a kind are each from 0 to 65535.
 * How they are laid out in a tag is up to you, since you write both ends.
 *
 * The rule: one message for each value. wait_for is supplied.
 */
#include "lab.h"

/* Starts to send *value, and returns what UCP returned. The caller does the waiting. */
ucs_status_ptr_t start_send(ucp_ep_h endpoint, int sender, int kind, const int *value)
{
    /* Your code goes here. */
    return NULL;
}

/* Returns the value of this kind from this sender. */
int receive_from(ucp_worker_h worker, int sender, int kind)
{
    int value = 0;
    /* Your code goes here. */
    return value;
}

/* Returns a value of this kind from any rank, and sets *sender to that rank. */
int receive_from_anyone(ucp_worker_h worker, int kind, int *sender)
{
    /* Your code goes here. */
    return 0;
}
