/*
 * Stage 6.2: a worker and its address. Make a worker for use by a single thread, and leave it in
 * *worker. Return a copy of its address, in memory from malloc, and give UCP's own copy back.
 *
 * From here on you may assume that calls succeed, unless a stage says otherwise.
 */
#include "lab.h"

struct address make_worker(ucp_context_h context, ucp_worker_h *worker)
{
    struct address copy = {NULL, 0};
    /* Your code goes here. */
    return copy;
}
