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
    //> begin
    struct fi_context contexts[MAX_RANKS];
    int reads = 0;

    /* Each step takes all that is wanted from one owner: up to its border, or the range's end. */
    for (int done = 0; done < count; reads++) {
        const int owner = (first + done) / n, index = (first + done) % n;
        const int length = count - done < n - index ? count - done : n - index;
        const uint64_t place = parts[owner].start + index * sizeof(int);
        POST(s, fi_read(s->ep, &values[done], length * sizeof(int), NULL, s->peers[owner], place,
                        parts[owner].key, &contexts[reads]));
        done += length;
    }

    /* Only its completion says that a read's data is here. */
    for (int i = 0; i < reads; i++)
        next_completion(s);
    //| /* Your code goes here. */
    //> end
}
