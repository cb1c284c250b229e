#include "plan.h"

/* A size's lowest two bits say which of A and B is transposed. */
struct variant {
    int q, s;
    bool transpose_a, transpose_b;
};

static struct variant variant_of(const rl_case *c)
{
    int q = 1;
    while (q * q < c->ranks)
        q++;
    return (struct variant){q, c->size < 4 ? 2 : 20, c->size & 1, c->size & 2};
}

static int element(struct whole whole, bool transposed, int i, int j)
{
    return whole.values[transposed ? j * whole.stride + i : i * whole.stride + j];
}

void rl_judge_prepare(rl_case *c)
{
    const struct variant v = variant_of(c);
    const int s = v.s, n = v.q * s;
    const struct whole a = {rl_random_ints(c, (size_t)n * n, 1, 9), n};
    const struct whole b = {rl_random_ints(c, (size_t)n * n, 1, 9), n};
    tell_shape(c, (struct shape){n, n, n, v.q, v.q});
    rl_describe(c, "a %d by %d grid, s = %d, C = %s %s", v.q, v.q, s,
                v.transpose_a ? "transpose(A)" : "A", v.transpose_b ? "transpose(B)" : "B");
    rl_tell_all(c, "ranks per node", 1);
    rl_tell_all(c, "largest piece", s * s);
    rl_tell_all(c, "transpose a", v.transpose_a);
    rl_tell_all(c, "transpose b", v.transpose_b);
    rl_show_as_matrix(c, s);
    for (int rank = 0; rank < c->ranks; rank++) {
        const struct span rows = {rank / v.q * s, s}, columns = {rank % v.q * s, s};
        give_block(c, rank, "a", a, rows, columns);
        give_block(c, rank, "b", b, rows, columns);
        give_zeros(c, rank, "c", (size_t)s * s);
        give_notes(c, rank, "tasks", 0);
        double *product = rl_room(c, (size_t)s * s, sizeof *product);
        for (int at = 0; at < s * s; at++)
            for (int l = 0; l < n; l++)
                product[at] += element(a, v.transpose_a, rows.first + at / s, l) *
                               element(b, v.transpose_b, l, columns.first + at % s);
        rl_want_doubles(c, rank, "c", product, (size_t)s * s);
    }
}

void rl_judge_assess(rl_case *c)
{
    const struct variant v = variant_of(c);
    rl_compare_answers(c);
    require_gets_only(c);
    for (int rank = 0; rank < c->ranks; rank++) {
        for (int owner = 0; owner < c->ranks; owner++) {
            const int row = owner / v.q, column = owner % v.q;
            const int blocks = ((v.transpose_a ? column : row) == rank / v.q) +
                               ((v.transpose_b ? row : column) == rank % v.q);
            if (owner != rank)
                require_bytes(c, rank, owner, sizeof(double) * blocks * v.s * v.s,
                              "The result is right, but a transpose costs no extra traffic: get "
                              "each block once, from where it is stored.",
                              BY_GET);
        }
    }
}
