/*
 * Stage 9.2: fetch with get. For each of job->tasks, bring its two pieces here and call
 * multiply_add. `struct job` and `struct piece` are in lab.h.
 *
 * The rule: no messages, and from each other rank exactly the bytes of the pieces that it owns.
 */
#include "lab.h"

void run_tasks(const struct job *job, double *room_a, double *room_b)
{
    /* Your code goes here. */
}
