/*
 * Stage 7.6: a distributed array. One long array of ints is cut into blocks, one on each rank
 * (see `struct array` in lab.h). These two functions move the `count` elements from `first` on,
 * wherever they live. `count` may be 0. The owners take no part.
 *
 * The rule: one operation for each owner of a piece of the range, and no more bytes than the range.
 */
#include "lab.h"

void array_get(const struct array *array, int first, int count, int *values)
{
    /* Your code goes here. */
}

/* When this returns, the values must have landed. */
void array_put(const struct array *array, int first, int count, const int *values)
{
    /* Your code goes here. */
}
