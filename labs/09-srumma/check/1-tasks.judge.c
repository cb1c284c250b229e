#include "plan.h"

void rl_judge_prepare(rl_case *c)
{
    const struct shape shape = shape_of(c);
    tell_shape(c, shape);
    for (int rank = 0; rank < c->ranks; rank++) {
        give_notes(c, rank, "tasks", (size_t)shape.k * FIELDS);
        give_notes(c, rank, "count", 1);
    }
}

static void compare_task(rl_case *c, int rank, int task, const int *listed, const int *wanted)
{
    static const char *const names[FIELDS] = {"k.first", "k.count", "a.owner",  "a.offset",
                                              "a.words", "b.owner", "b.offset", "b.words"};
    static const char *const of_a = "A piece of A is some columns of a block that is as high as "
                                    "this rank's share of m, and is in this rank's row.",
                             *const of_b =
                                 "A piece of B is some rows of a block that is as wide "
                                 "as this rank's share of n, and is in this rank's column.",
                             *const of_k = "Tasks go in order of k. Each ends where a block of A "
                                           "or a block of B ends, and not before.",
                             *const is_rank = "An owner is a rank: its row times the grid's "
                                              "columns, plus its column.";
    const char *const advice[FIELDS] = {of_k, of_k, is_rank, of_a, of_a, is_rank, of_b, of_b};
    for (enum field field = FIRST; field < FIELDS; field++)
        if (listed[field] != wanted[field])
            rl_reject(c, RL_WRONG_RESULT, NULL, advice[field],
                      "on rank %d, tasks[%d].%s should be %d, and it is %d", rank, task,
                      names[field], wanted[field], listed[field]);
}

void rl_judge_assess(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++) {
        const struct list list = list_of(c, shape_of(c), rank);
        const int *count = rl_answer(c, rank, "count"), *listed = rl_answer(c, rank, "tasks");
        for (int i = 0; count != NULL && i < list.count && i < *count; i++)
            compare_task(c, rank, i, listed + i * FIELDS, list.tasks[i]);
        if (count == NULL || *count != list.count)
            rl_reject(c, RL_WRONG_RESULT, NULL, "Together the tasks cover all of k, once.",
                      "on rank %d, list_tasks should return %d, and it returns %d", rank,
                      list.count, count != NULL ? *count : 0);
    }
}
