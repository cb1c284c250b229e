/*
 * Stage 9.3: double buffering. This is stage 9.2 in terms of the supplied start_fetch and
 * finish_fetch. It is right, but it never computes and communicates at once. Use both slots.
 *
 * The rule: during each product but the last, the next task's fetch is started and not finished.
 */
#include "lab.h"

void run_overlapped(const struct job *job, struct slot slots[2])
{
    for (int i = 0; i < job->task_count; i++) {
        start_fetch(job, &job->tasks[i], &slots[0]);
        finish_fetch(job, &slots[0]);
        multiply_add(job, &job->tasks[i], slots[0].a, slots[0].b);
    }
}
