#include "library.h"

static void multiply(rl_comm *comm, int m, int n, int k, struct cut cut)
{
    rl_matrix *a = ones(comm, m, k, RL_ANY_GRID), *b = ones(comm, k, n, RL_ANY_GRID),
              *c = ones(comm, m, n, cut.k == 1 ? (rl_grid){cut.m, cut.n} : RL_ANY_GRID);
    check(rl_srumma(&(rl_gemm){.alpha = 1, .a = a, .b = b, .c = c},
                    &(rl_srumma_options){.ranks_per_node = 1, .cut = {cut.m, cut.n, cut.k}}));
    expect_product(c, k);
    rl_matrix_destroy(c);
    rl_matrix_destroy(b);
    rl_matrix_destroy(a);
}

/* The library needs the same cut on every rank, and one that the ranks can make. */
static bool is_usable(struct cut cut, int ranks)
{
    struct cut all[ranks];
    check(rl_boot_exchange(&cut, sizeof cut, all));
    for (int rank = 0; rank < ranks; rank++)
        if (all[rank].m != cut.m || all[rank].n != cut.n || all[rank].k != cut.k)
            return false;
    return cut.m > 0 && cut.n > 0 && cut.k > 0 && (double)cut.m * cut.n * cut.k == ranks;
}

int main(void)
{
    rl_comm *comm;
    check(rl_matmul_connect(&comm));
    while (rl_next_case()) {
        const int m = rl_int("m"), n = rl_int("n"), k = rl_int("k");
        const struct cut cut = choose_cut(m, n, k, rl_boot_size());
        memcpy(rl_ints("cut"), &cut, sizeof cut);
        if (!is_usable(cut, rl_boot_size()))
            continue;
        multiply(comm, m, n, k, cut);
        if (rl_boot_rank() == 0)
            printf("m = %3d, n = %3d, k = %3d on %d ranks: cut %d by %d by %d\n", m, n, k,
                   rl_boot_size(), cut.m, cut.n, cut.k);
    }
    rl_comm_close(comm);
    return 0;
}
