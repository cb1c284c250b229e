/*
 * Stage 9.6: transposes. C = op(A) op(B), where op transposes a matrix if its flag is set. The grid
 * is q by q, and rank i * q + j has block (i, j) of each matrix as it is stored, s by s.
 * This is right with no transposes, and has two faults. Find and mend them.
 *
 * The rule: each block that another rank owns is fetched once.
 */
#include "lab.h"

void run_transposed(const struct job *job, int s, bool transpose_a, bool transpose_b,
                    double *room_a, double *room_b)
{
    const int q = job->problem.rows, i = job->problem.row, j = job->problem.column;
    for (int step = 0; step < q; step++) {
        /* This step adds block (i, l) of op(A) times block (l, j) of op(B). */
        const int l = (i + j + step) % q;
        //> begin
        const struct piece of_a = {transpose_a ? l * q + i : i * q + l, 0, s * s};
        //| const struct piece of_a = {i * q + l, 0, s * s};
        //> end
        const struct piece of_b = {transpose_b ? j * q + l : l * q + j, 0, s * s};

        const double *a = job->a.own, *b = job->b.own;
        if (of_a.owner != job->problem.rank)
            a = get_piece(job, &job->a, of_a, room_a);
        //> begin
        if (of_b.owner != job->problem.rank)
            b = get_piece(job, &job->b, of_b, room_b);
        //| if (l != i)
        //|     b = get_piece(job, &job->b, of_b, room_b);
        //> end
        multiply_blocks(s, transpose_a, transpose_b, a, b, job->c);
    }
}
