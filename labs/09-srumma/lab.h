/* Lab 9: the functions that you write, and those that are supplied. */
#ifndef LAB_H
#define LAB_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

/* From earlier labs ------------------------------------------------------------------------ */

#define NO_OPTIONS (&(const ucp_request_param_t){.op_attr_mask = 0})

/* Supplied: waits for what a call ending in _nbx has returned, and frees it (stage 6.4). */
ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result);

/* All that it takes to reach a region of another rank's memory (stage 7.2). */
struct remote {
    ucp_ep_h endpoint;
    uint64_t address;
    ucp_rkey_h key;
};

struct range {
    int first;
    int count;
};

/* Supplied: one of `parts` consecutive shares of `total` indices. The first few get one more. */
static inline struct range share(int total, int parts, int part)
{
    const int each = total / parts, spare = total % parts;
    return (struct range){part * each + (part < spare ? part : spare), each + (part < spare)};
}

/* Supplied: which of those shares has `index`. */
static inline int owner(int total, int parts, int index)
{
    int part = parts - 1;
    while (share(total, parts, part).first > index)
        part--;
    return part;
}

/* Stage 9.1 -------------------------------------------------------------------------------- */

struct problem {
    int m, n, k;       /* A is m by k, B is k by n, and C is m by n */
    int rows, columns; /* of the grid */
    int row, column;   /* where this rank is in it */
    int rank;          /* row * columns + column */
};

/* Some doubles that lie together in one rank's block. */
struct piece {
    int owner;  /* a rank */
    int offset; /* in doubles, from the start of that rank's block */
    int words;  /* how many doubles */
};

struct task {
    struct range k;
    struct piece a;
    struct piece b;
};

int list_tasks(const struct problem *problem, struct task *tasks);

/* Stage 9.2 -------------------------------------------------------------------------------- */

struct matrix {
    const double *own;          /* this rank's block */
    const struct remote *parts; /* every rank's, by rank */
};

struct job {
    struct problem problem;
    ucp_worker_h worker;
    struct matrix a;
    struct matrix b;
    double *c; /* this rank's block */
    const struct task *tasks;
    int task_count;
    int ranks_per_node; /* for stage 9.5 */
};

/* Supplied: adds to C the product of a task's two pieces, which you have at `a` and `b`. */
void multiply_add(const struct job *job, const struct task *task, const double *a, const double *b);

/* Each room is large enough for any piece. */
void run_tasks(const struct job *job, double *room_a, double *room_b);

/* Stage 9.3 -------------------------------------------------------------------------------- */

/* Room for the two pieces of one task. */
struct slot {
    const double *a; /* where they are, once the fetch is finished */
    const double *b;
    /* The rest is the supplied functions' own. */
    double *room_a, *room_b;
    ucs_status_ptr_t requests[2];
    const struct task *awaited;
};

/* Supplied: the two halves of stage 9.2. One issues a task's gets; the other waits for them. */
void start_fetch(const struct job *job, const struct task *task, struct slot *slot);
void finish_fetch(const struct job *job, struct slot *slot);

void run_overlapped(const struct job *job, struct slot slots[2]);

/* Stage 9.4 -------------------------------------------------------------------------------- */

void order_tasks(const struct problem *problem, int count, int *order);

/* Stage 9.5 -------------------------------------------------------------------------------- */

/* Supplied: gets a piece into `room`, waits for it, and returns `room`. */
const double *get_piece(const struct job *job, const struct matrix *matrix, struct piece piece,
                        double *room);

const double *reach_piece(const struct job *job, const struct matrix *matrix, struct piece piece,
                          double *room);

/* Stage 9.6 -------------------------------------------------------------------------------- */

/* Supplied: c += op(a) op(b) for blocks of s by s, where op transposes a block or leaves it. */
void multiply_blocks(int s, bool transpose_a, bool transpose_b, const double *a, const double *b,
                     double *c);

void run_transposed(const struct job *job, int s, bool transpose_a, bool transpose_b,
                    double *room_a, double *room_b);

/* Stage 9.7 -------------------------------------------------------------------------------- */

/* Into how many parts each dimension is cut. */
struct cut {
    int m, n, k;
};

struct cut choose_cut(int m, int n, int k, int ranks);

/* Stage 9.8 -------------------------------------------------------------------------------- */

struct machine {
    double t_s;    /* seconds for the shortest message, one way */
    double t_w;    /* seconds for each byte */
    double flops;  /* operations a second, of one rank's dgemm */
    bool overlaps; /* whether a get goes on while its origin computes */
};

/* All in seconds. */
struct prediction {
    double compute;
    double by_get;
    double by_messages;
};

/* For n by n matrices on a grid of p by q. */
struct prediction predict(struct machine machine, int n, int p, int q);

#endif
