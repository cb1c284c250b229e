#include "common.h"

void multiply_blocks(int s, bool transpose_a, bool transpose_b, const double *a, const double *b,
                     double *c)
{
    RL_STEP();
    for (int i = 0; i < s; i++)
        for (int l = 0; l < s; l++)
            for (int j = 0; j < s; j++)
                c[i * s + j] +=
                    a[transpose_a ? l * s + i : i * s + l] * b[transpose_b ? j * s + l : l * s + j];
}

static void run(struct setting *setting)
{
    const struct problem *problem = &setting->job.problem;
    run_transposed(&setting->job, problem->m / problem->rows, rl_int("transpose a"),
                   rl_int("transpose b"), setting->a.room, setting->b.room);
}

int main(void)
{
    return drive(run);
}
