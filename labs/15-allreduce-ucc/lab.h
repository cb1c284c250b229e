/* Lab 15: the functions that you write, and a few that you may call. */
#ifndef LAB_H
#define LAB_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void add_into(double *sum, const double *more, int count)
{
    for (int i = 0; i < count; i++)
        sum[i] += more[i];
}

void allreduce_doubling(double *data, int count);

/* Supplied: stage 15.1 on ranks 0 to hosts - 1, which all call it. `hosts` is a power of two. */
void allreduce_among(int hosts, double *data, int count);
void allreduce_any(double *data, int count);

struct block {
    int first;
    int count; /* may be 0 */
};

/* One of `size` nearly equal blocks of `count` items. `index` wraps round: -1 is the last. */
static inline struct block block_of(int count, int size, int index)
{
    const long b = (index % size + size) % size;
    const int first = (int)(count * b / size);
    return (struct block){first, (int)(count * (b + 1) / size) - first};
}

void allreduce_ring(double *data, int count);

void allreduce_by_nodes(double *data, int count, const int *node_of);

/* Only stage 15.5 needs UCC's header. */
#if __has_include(<ucc/api/ucc.h>)
#include <ucc/api/ucc.h>

/* Ends the program, saying why, unless the status is UCC_OK. */
static inline void check(ucc_status_t status)
{
    if (status == UCC_OK)
        return;
    fprintf(stderr, "UCC says: %s\n", ucc_status_string(status));
    abort();
}

struct team {
    ucc_context_h context;
    ucc_team_h handle;
};

struct team join_team(ucc_context_h context, ucc_oob_coll_t oob);
void team_broadcast(struct team team, double *data, int count, int root);
void team_largest(struct team team, double *own, double *largest, int count, int root);
void team_sum(struct team team, double *own, double *sum, int count);
#endif

void choose_layers(void);
void smooth_and_sum(double *own, double *sum, int count);

#endif
