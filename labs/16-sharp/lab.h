/* Lab 16: the functions that you write, and those that are supplied. */
#ifndef LAB_H
#define LAB_H

#include <mpi.h>
#include <ranklab/sharp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

/* Stage 16.1 ------------------------------------------------------------------------------ */

#define LEARNING_RATE 0.25

/* Supplied: fills `gradient` with the slope of the error on this host's own examples. */
void compute_gradient(const double *weights, double *gradient, int count);
void train(rl_sharp *sharp, int hosts, double *weights, int count, int steps);

/* Stages 16.2 to 16.5 --------------------------------------------------------------------- */

enum {
    NO_PARENT = -1
};

/* One process of the tree: a host, which has no children, or a switch. */
struct node {
    ucp_worker_h worker;
    const ucp_ep_h *endpoints; /* by the number of the process that each leads to */
    int self;
    int parent;
    int first_child; /* the children have consecutive numbers */
    int child_count;
};

/* The last argument of a call ending in _nbx, when you want none of its options. */
#define NO_OPTIONS (&(const ucp_request_param_t){.op_attr_mask = 0})

/* Supplied: waits for what a call ending in _nbx has returned, and frees it (stage 6.4). */
ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result);

static inline void add_into(double *sum, const double *more, int count)
{
    for (int i = 0; i < count; i++)
        sum[i] += more[i];
}

void aggregate(const struct node *node, int count);

/* Supplied in stage 16.3: the two halves of stage 16.2. Stage 16.5 has send_down too. */
void gather_sum(const struct node *node, double *sum, int count);
void send_down(const struct node *node, const double *sum, int count);
int plan_tree(int hosts, int radix, int parent[]);
void relay(const struct node *node, int count);

/* Supplied in stage 16.4. Each returns when its buffer is free again, or filled. */
void send_part(const struct node *node, int slot, const double *part, int count);
void receive_result(const struct node *node, int slot, double *result, int count);
void stream(const struct node *node, double *data, int count, int fragment, int slots);

/* Supplied in stage 16.5: takes the vector that came first, and returns its sender's number. */
int receive_any(const struct node *node, double *part, int count);
void aggregate_reproducibly(const struct node *node, int count);

/* Stage 16.6 ------------------------------------------------------------------------------ */

/* Supplied. Every host calls it, once. It may be true on some hosts and false on others. */
bool join_group(void);

/* Supplied. A host that has joined gives its place back. It waits for nobody. */
void leave_group(void);

/* Supplied. Every host must be in the group. It can do MPI_SUM, MPI_MIN and MPI_MAX. */
void network_allreduce(double *data, int count, MPI_Op op);

bool choose_network(void);
void allreduce(bool in_network, double *data, int count, MPI_Op op);

#endif
