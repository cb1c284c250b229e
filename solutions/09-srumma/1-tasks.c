/*
 * Stage 9.1: the task list. Fill in `tasks`, in order of k, and return how many there are. There
 * is room for problem->k of them. A task is as deep as it can be while it stays within one block
 * of A and one of B. Nothing is communicated yet.
 */
#include "lab.h"

int list_tasks(const struct problem *problem, struct task *tasks)
{
    //> begin
    const int k = problem->k, rows = problem->rows, columns = problem->columns;
    const int height = share(problem->m, rows, problem->row).count;
    const int width = share(problem->n, columns, problem->column).count;
    int count = 0;
    for (int at = 0; at < k; count++) {
        const int a_column = owner(k, columns, at), b_row = owner(k, rows, at);
        const struct range in_a = share(k, columns, a_column), in_b = share(k, rows, b_row);
        const int a_end = in_a.first + in_a.count, b_end = in_b.first + in_b.count;
        const int depth = (a_end < b_end ? a_end : b_end) - at;

        tasks[count].k = (struct range){at, depth};
        tasks[count].a = (struct piece){problem->row * columns + a_column,
                                        (at - in_a.first) * height, depth * height};
        tasks[count].b = (struct piece){b_row * columns + problem->column,
                                        (at - in_b.first) * width, depth * width};
        at += depth;
    }
    return count;
    //| /* Your code goes here. */
    //| return 0;
    //> end
}
