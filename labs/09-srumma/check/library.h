/* For the drivers that run the library's SRUMMA, on matrices of ones. */
#include "../lab.h"

#include <ranklab/matmul.h>
#include <ranklab/stage_ucp.h>

static inline void check(rl_status status)
{
    rl_rig_expect(status == RL_OK, "the library's matrix multiplication failed",
                  rl_status_text(status));
}

static inline size_t own_words(const rl_matrix *matrix)
{
    const rl_box own = rl_matrix_block(matrix, rl_boot_rank());
    return (size_t)own.rows.count * own.columns.count;
}

static inline rl_matrix *ones(rl_comm *comm, int rows, int columns, rl_grid grid)
{
    rl_matrix *matrix;
    check(rl_matrix_create(comm, rows, columns, grid, &matrix));
    double *data = rl_matrix_data(matrix);
    for (size_t i = own_words(matrix); i > 0; i--)
        data[i - 1] = 1;
    return matrix;
}

static inline void expect_product(const rl_matrix *c, int k)
{
    const double *data = rl_matrix_data(c);
    for (size_t i = own_words(c); i > 0; i--)
        rl_rig_expect(data[i - 1] == k, "the library's product is wrong",
                      "This is ranklab's fault.");
}
