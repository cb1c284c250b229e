/*
 * Times the reference library's matrix products side by side. Usage: products N [NAME]...
 * Prints "NAME<TAB>SECONDS". `alone` is each rank's arithmetic as one call of BLAS, with no data to
 * fetch.
 */
#include <cblas.h>
#include <mpi.h>
#include <ranklab/matmul.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rl_gemm gemm = {.alpha = 1};
static int rank, side;

static rl_status srumma(const rl_gemm *product)
{
    return rl_srumma(product, NULL);
}

static rl_status plain(const rl_gemm *product)
{
    return rl_srumma(product, &(rl_srumma_options){.unshifted = true, .blocking = true});
}

static rl_status overlapped(const rl_gemm *product)
{
    return rl_srumma(product, &(rl_srumma_options){.unshifted = true});
}

static rl_status shifted(const rl_gemm *product)
{
    return rl_srumma(product, &(rl_srumma_options){.blocking = true});
}

/* One rank's share stands for all, since they do not share memory's bandwidth in a product. */
static rl_status alone(const rl_gemm *product)
{
    const rl_box own = rl_matrix_block(product->c, rank);
    const int m = own.rows.count, n = own.columns.count;
    if (rank != 0)
        return RL_OK;
    double *a = calloc((size_t)m * (size_t)side, sizeof *a),
           *b = calloc((size_t)n * (size_t)side, sizeof *b);
    if (a != NULL && b != NULL)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, side, 1, a, side, b, n, 0,
                    rl_matrix_data(product->c), n);
    const rl_status status = a != NULL && b != NULL ? RL_OK : RL_ERR_MEMORY;
    free(a);
    free(b);
    return status;
}

static rl_matrix *ones(rl_comm *comm)
{
    rl_matrix *matrix;
    if (rl_matrix_create(comm, side, side, RL_ANY_GRID, &matrix) != RL_OK)
        exit(EXIT_FAILURE);
    const rl_box own = rl_matrix_block(matrix, rank);
    double *values = rl_matrix_data(matrix);
    for (int i = 0; i < own.rows.count * own.columns.count; i++)
        values[i] = 1;
    return matrix;
}

static void time_product(const char *name)
{
    static const struct {
        const char *name;
        rl_status (*multiply)(const rl_gemm *);
    } ways[] = {{"alone", alone},           {"srumma", srumma},   {"plain", plain},
                {"overlapped", overlapped}, {"shifted", shifted}, {"summa", rl_summa},
                {"cannon", rl_cannon}};
    size_t way = 0;
    while (strcmp(ways[way].name, name) != 0)
        if (++way == sizeof ways / sizeof *ways)
            exit(EXIT_FAILURE);
    rl_matrix_data(gemm.c)[0] = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = -MPI_Wtime();
    if (ways[way].multiply(&gemm) != RL_OK || (way > 0 && rl_matrix_data(gemm.c)[0] != side))
        exit(EXIT_FAILURE);
    seconds += MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s\t%.6f\n", name, seconds);
}

int main(int argc, char **argv)
{
    rl_comm *comm;
    if (argc < 2 || rl_matmul_connect(&comm) != RL_OK)
        return EXIT_FAILURE;
    rank = rl_comm_rank(comm);
    side = (int)strtol(argv[1], NULL, 10);
    rl_matrix *a = ones(comm), *b = ones(comm);
    gemm.a = a;
    gemm.b = b;
    gemm.c = ones(comm);
    for (int i = 2; i < argc; i++)
        time_product(argv[i]);
    rl_matrix_destroy(gemm.c);
    rl_matrix_destroy(b);
    rl_matrix_destroy(a);
    rl_comm_close(comm);
}
