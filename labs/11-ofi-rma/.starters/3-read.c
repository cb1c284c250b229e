/*
 * Stage 11.3: read. One long array is spread over the ranks, n ints on each, and parts[r] describes
 * rank r's. So element i of the whole is element i % n on rank i / n. s->size <= MAX_RANKS.
 *
 * Copy the `count` elements from `first` on into `values`. The range lies inside the array. It may
 * be empty, or span several ranks, this one among them.
 *
 * The rule: one read for each rank that owns some of the range, of only those elements, and no
 * messages. Leave nothing unfinished.
 */
#include "lab.h"

void fetch_range(rl_station *s, const struct remote *parts, int n, int first, int count,
                 int *values)
{
    /* Your code goes here. */
}
