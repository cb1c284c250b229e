/*
 * Stage 9.4: the diagonal shift. This rank has `count` tasks, numbered in order of k, and will do
 * task order[step] in each step. The grid is square, or a single row or column.
 *
 * The rule: in no step do two ranks get their piece of A, or their piece of B, from the same owner.
 */
#include "lab.h"

void order_tasks(const struct problem *problem, int count, int *order)
{
    for (int step = 0; step < count; step++)
        order[step] = step;
}
