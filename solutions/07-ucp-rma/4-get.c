/*
 * Stage 7.4: get. Another rank holds an array of `struct node` (see lab.h), some of which form a
 * linked list that starts at index `first`. Return the sum of that list's values. `first` is -1
 * for an empty list.
 *
 * The owner is asleep: it makes no call at all until you are done.
 * The rule: fetch only the nodes of the list, each at most once.
 */
#include "lab.h"

int sum_list(ucp_worker_h worker, struct remote nodes, int first)
{
    int sum = 0;
    //> begin
    struct node node;
    for (int at = first; at != -1; at = node.next) {
        const uint64_t address = nodes.address + at * sizeof node;
        /* Each get needs the answer to the one before, so there is nothing to do but wait. */
        wait_for(worker,
                 ucp_get_nbx(nodes.endpoint, &node, sizeof node, address, nodes.key, NO_OPTIONS));
        sum += node.value;
    }
    //| /* Your code goes here. */
    //> end
    return sum;
}
