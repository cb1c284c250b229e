/*
 * Stage 9.7: which dimensions to cut. Return the cut into `ranks` bricks for which a rank touches
 * the fewest words; of several as good, any. In the check, every cut divides its dimension.
 * The library's SRUMMA then multiplies with your cut.
 */
#include "lab.h"

struct cut choose_cut(int m, int n, int k, int ranks)
{
    /* Your code goes here. This always cuts the rows. */
    return (struct cut){.m = ranks, .n = 1, .k = 1};
}
