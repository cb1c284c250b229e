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
    //> begin
    const uint64_t address = table.address + first * sizeof(int);
    wait_for(worker, ucp_put_nbx(table.endpoint, values, count * sizeof(int), address, table.key,
                                 NO_OPTIONS));
    /* So far only `values` is free again. The flush is what waits for them to land. */
    wait_for(worker, ucp_ep_flush_nbx(table.endpoint, NO_OPTIONS));
    wait_for(worker, ucp_tag_send_nbx(table.endpoint, NULL, 0, READY_TAG, NO_OPTIONS));
    //| /* Your code goes here. */
    //> end
}
