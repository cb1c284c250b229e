/*
 * Distributed matrix multiplication, C = alpha op(A) op(B) + beta C, in double precision.
 * docs/library.md has a whole example. Link with libranklab-matmul.
 */
#ifndef RANKLAB_MATMUL_H
#define RANKLAB_MATMUL_H

#include <ranklab/comm.h>
#include <stdbool.h>

/* Opens a comm on the default back end, UCP. One from rl_comm_open, on any other, serves too. */
static inline rl_status rl_matmul_connect(rl_comm **comm)
{
    return rl_comm_open(&rl_backend_ucp, comm);
}

/* Why this thread's last call here returned RL_ERR_ARGUMENT, as a sentence. */
const char *rl_matmul_problem(void);

/* Matrices -------------------------------------------------------------------------------- */

/* Indices from `first` on. They count from 0 in the whole matrix, whichever rank holds them. */
typedef struct rl_range {
    int first;
    int count;
} rl_range;

/* A rectangle of a matrix: a submatrix. */
typedef struct rl_box {
    rl_range rows;
    rl_range columns;
} rl_box;

/* Ranks fill a grid row by row. Any that are left over hold nothing. */
typedef struct rl_grid {
    int rows;
    int columns;
} rl_grid;

#define RL_ANY_GRID ((rl_grid){0, 0}) /* every rank, with blocks as square as can be */

enum {
    RL_MAX_SIDE = 1 << 27
};

typedef struct rl_matrix rl_matrix;

/* Collective. A matrix of zeros, with one block on each rank of the grid. */
rl_status rl_matrix_create(rl_comm *comm, int rows, int columns, rl_grid grid, rl_matrix **matrix);
void rl_matrix_destroy(rl_matrix *matrix);

/* What a rank holds. Where sizes do not divide, the first blocks are one larger. */
rl_box rl_matrix_block(const rl_matrix *matrix, int rank);

/* This rank's block, row after row with no gaps. */
double *rl_matrix_data(const rl_matrix *matrix);

/* Multiplying ----------------------------------------------------------------------------- */

/*
 * op(A) is m by k, op(B) is k by n and C is m by n. The three share a comm, and may have any grids.
 * A may be B. As in BLAS, C is not read if beta is 0, nor are A and B if alpha is.
 */
typedef struct rl_gemm {
    bool transpose_a;
    bool transpose_b;
    double alpha;
    const rl_matrix *a;
    const rl_matrix *b;
    double beta;
    rl_matrix *c;
} rl_gemm;

/*
 * All are collective, with the same arguments on every rank. On return a rank may read and write
 * its own blocks. Working memory stays with C, for the next call, until C is destroyed.
 */
rl_status rl_systolic(const rl_gemm *gemm);
rl_status rl_summa(const rl_gemm *gemm);
rl_status rl_cannon(const rl_gemm *gemm); /* on a square number of ranks */
rl_status rl_fox(const rl_gemm *gemm);
rl_status rl_dns(const rl_gemm *gemm); /* on a cubic number */
rl_status rl_berntsen(const rl_gemm *gemm);

/* Into how many parts each dimension of the work is cut. */
typedef struct rl_cut {
    int m;
    int n;
    int k;
} rl_cut;

/* The cut among `ranks` in which each touches the fewest words. */
rl_cut rl_choose_cut(int m, int n, int k, int ranks);

/* 0 is the default of each. */
typedef struct rl_srumma_options {
    int ranks_per_node; /* pretend nodes: only a rank of the same one is read in place */
    int panel;          /* the most of k in one task */
    rl_cut cut;         /* if k is 1, m and n must be C's grid */
    bool unshifted;     /* every rank starts at k = 0, to show what the shift is for */
    bool blocking;      /* each task's gets begin only when it does, to show what overlap is for */
} rl_srumma_options;

/* By one-sided gets. `options` may be NULL. */
rl_status rl_srumma(const rl_gemm *gemm, const rl_srumma_options *options);

/* What SRUMMA would do ---------------------------------------------------------------------- */

typedef struct rl_task {
    rl_range k;   /* it multiplies these columns of op(A) by these rows of op(B) */
    size_t bytes; /* that it must get first; 0 makes it a local task */
} rl_task;

typedef struct rl_plan {
    rl_cut cut;
    rl_box share;   /* the part of C that this rank adds to */
    rl_task *tasks; /* in order; free() them */
    int task_count;
    size_t sum_bytes; /* that it gets afterwards, of other ranks' partial results */
} rl_plan;

/* This rank's plan. Not collective. */
rl_status rl_srumma_plan(const rl_gemm *gemm, const rl_srumma_options *options, rl_plan *plan);

#endif
