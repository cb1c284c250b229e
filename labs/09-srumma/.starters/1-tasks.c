/*
 * Stage 9.1: the task list. Fill in `tasks`, in order of k, and return how many there are. There
 * is room for problem->k of them. A task is as deep as it can be while it stays within one block
 * of A and one of B. Nothing is communicated yet.
 */
#include "lab.h"

int list_tasks(const struct problem *problem, struct task *tasks)
{
    /* Your code goes here. */
    return 0;
}
