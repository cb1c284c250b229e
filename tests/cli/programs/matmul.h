/* One multiplication, set up from a seed and held against a serial dgemm. */
#include "scenario.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <ranklab/matmul.h>
#include <ranklab/random.h>

#define OK(call) EXPECT((call) == RL_OK)

/* Every rank has the whole of each matrix as well, to check its own block with. */
struct operand {
    int rows, columns;
    double *whole;
    rl_matrix *matrix;
};

struct trial {
    int m, n, k;
    rl_grid grids[3];
    rl_gemm gemm;
    struct operand a, b, c;
};

static rl_random seed = {20040426};

static rl_comm *open_comm(void)
{
    const char *api = getenv("API") != NULL ? getenv("API") : "";
    rl_comm *comm;
    if (*api == '\0')
        OK(rl_matmul_connect(&comm));
    else
        OK(rl_comm_open(strcmp(api, "mpi") == 0 ? &rl_backend_mpi : &rl_backend_ofi, &comm));
    return comm;
}

/* What must not be read is NaN. */
static struct operand make_operand(rl_comm *comm, int rows, int columns, rl_grid grid, bool unread)
{
    struct operand made = {rows, columns, calloc((size_t)rows * columns + 1, sizeof(double)), NULL};
    for (int i = 0; i < rows * columns; i++)
        made.whole[i] = 2 * rl_random_unit(&seed) - 1;
    OK(rl_matrix_create(comm, rows, columns, grid, &made.matrix));
    const rl_box own = rl_matrix_block(made.matrix, rank);
    double *data = rl_matrix_data(made.matrix);
    for (int i = 0; i < own.rows.count; i++)
        for (int j = 0; j < own.columns.count; j++)
            *data++ =
                unread ? NAN : made.whole[(own.rows.first + i) * columns + own.columns.first + j];
    return made;
}

static void set_up(struct trial *t, rl_comm *comm)
{
    const bool ta = t->gemm.transpose_a, tb = t->gemm.transpose_b, unread = t->gemm.alpha == 0;
    t->a = make_operand(comm, ta ? t->k : t->m, ta ? t->m : t->k, t->grids[0], unread);
    t->b = make_operand(comm, tb ? t->n : t->k, tb ? t->k : t->n, t->grids[1], unread);
    t->c = make_operand(comm, t->m, t->n, t->grids[2], t->gemm.beta == 0);
    t->gemm.a = t->a.matrix;
    t->gemm.b = t->b.matrix;
    t->gemm.c = t->c.matrix;
}

/* Elements are at most 1, so each of the two results is within k + 2 roundings of the truth. */
static bool is_right(struct trial *t)
{
    const rl_gemm *gemm = &t->gemm;
    const double bound = (t->k + 2) * DBL_EPSILON * (fabs(gemm->alpha) * t->k + fabs(gemm->beta));
    cblas_dgemm(CblasRowMajor, gemm->transpose_a ? CblasTrans : CblasNoTrans,
                gemm->transpose_b ? CblasTrans : CblasNoTrans, t->m, t->n, t->k, gemm->alpha,
                t->a.whole, t->a.columns > 0 ? t->a.columns : 1, t->b.whole,
                t->b.columns > 0 ? t->b.columns : 1, gemm->beta, t->c.whole, t->n > 0 ? t->n : 1);
    const rl_box own = rl_matrix_block(gemm->c, rank);
    const double *data = rl_matrix_data(gemm->c);
    bool close = true;
    for (int i = 0; i < own.rows.count; i++)
        for (int j = 0; j < own.columns.count; j++)
            close &= fabs(*data++ -
                          t->c.whole[(own.rows.first + i) * t->n + own.columns.first + j]) <= bound;
    return close;
}

static void tear_down(struct trial *t)
{
    const struct operand all[] = {t->a, t->b, t->c};
    for (int i = 0; i < 3; i++) {
        rl_matrix_destroy(all[i].matrix);
        free(all[i].whole);
    }
}
