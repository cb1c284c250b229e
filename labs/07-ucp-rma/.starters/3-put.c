/*
 * Stage 7.3: put and flush. `table` is an array of ints on another rank. Store `count` values in
 * it, from element `first` on. Then send that rank a message of no bytes with the tag READY_TAG.
 * It reads its table the moment that the message arrives.
 *
 * The rule: one put for all the values.
 */
#include "lab.h"

void deliver(ucp_worker_h worker, struct remote table, int first, const int *values, int count)
{
    /* Your code goes here. */
}
