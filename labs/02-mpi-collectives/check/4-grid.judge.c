#include <ranklab/judge.h>
#include <stdio.h>
#include <string.h>

enum {
    LIST_BYTES = 256
};

/* The widest grid of at most `size` columns that the ranks fill exactly. */
static int columns_of(const rl_case *c)
{
    int columns = c->size;
    while (c->ranks % columns != 0)
        columns--;
    return columns;
}

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "columns = %d", columns_of(c));
    rl_tell_all(c, "columns", columns_of(c));
    for (int rank = 0; rank < c->ranks; rank++) {
        rl_give(c, rank, "row", RL_INT, c->ranks);
        rl_give(c, rank, "column", RL_INT, c->ranks);
    }
}

static void append(char *list, int member)
{
    snprintf(list + strlen(list), LIST_BYTES - strlen(list), "%s%d", *list != '\0' ? ", " : "",
             member);
}

static void expect_members(rl_case *c, int rank, const char *name, int first, int stride, int count)
{
    const int *members = rl_answer(c, rank, name);
    char expected[LIST_BYTES] = "", actual[LIST_BYTES] = "";
    for (int i = 0; i < count; i++)
        append(expected, first + i * stride);
    for (int i = 0; members != NULL && i < c->ranks && members[i] >= 0; i++)
        append(actual, members[i]);
    if (*actual == '\0')
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "`row` and `column` are pointers already: hand them to MPI_Comm_split as they "
                  "are, and leave the freeing to the caller.",
                  "on rank %d, *%s was never set, or was freed", rank, name);
    if (strcmp(expected, actual) != 0)
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "These are world ranks, in the new communicator's order. The colour chooses who "
                  "is together, and the key chooses their order.",
                  "on rank %d, *%s should hold {%s}, and it holds {%s}", rank, name, expected,
                  actual);
}

void rl_judge_assess(rl_case *c)
{
    const int columns = columns_of(c);
    for (int rank = 0; rank < c->ranks; rank++) {
        expect_members(c, rank, "row", rank - rank % columns, 1, columns);
        expect_members(c, rank, "column", rank % columns, columns, c->ranks / columns);
    }
}
