/*
 * Stage 7.1: mapped memory. Other ranks can reach only memory that its owner has mapped. There
 * are two ways to get some, and each gives a handle. The caller does the unmapping.
 */
#include "lab.h"

/* Maps an array that already exists. */
ucp_mem_h register_ints(ucp_context_h context, int *array, int count)
{
    ucp_mem_h memory = NULL;
    /* Your code goes here. */
    return memory;
}

/* Has UCP allocate `count` ints. Returns where they are, and leaves the handle in *memory. */
int *allocate_ints(ucp_context_h context, int count, ucp_mem_h *memory)
{
    /* Your code goes here. */
    return NULL;
}
