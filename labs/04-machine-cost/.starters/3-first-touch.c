/*
 * Stage 4.3: first touch. A simulation calls `set_up` once, on memory that is fresh from the
 * system, and then `advance` a million times. Its answers are right, yet four sockets run it little
 * faster than one. There are two faults. Mend them.
 *
 * The rule: the threads share `advance`, and each page lies on the node of a thread that uses it.
 */
#include "lab.h"

void set_up(double *field, int n)
{
    memset(field, 0, n * sizeof *field); /* Never leave memory unset. */

#pragma omp parallel for schedule(static)
    for (int i = 0; i < n; i++)
        field[i] = first_value(i);
}

void advance(double *field, int n)
{
    /* Small chunks even out the load. */
    #pragma omp parallel for schedule(static, 2048)
    for (int i = 0; i < n; i++)
        advance_cell(&field[i]);
}
