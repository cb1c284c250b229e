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
    /* Your code goes here. */
    return sum;
}
