/*
 * A random run, as records and as a graph. The graph has an edge for each rule of order, and a node
 * for the moment at which a put or a get takes effect, so its closure is the truth by brute force.
 */
#ifndef RL_TESTS_RUNS_H
#define RL_TESTS_RUNS_H

#include "order/order.h"

#include <ranklab/random.h>

enum {
    RUN_PROCESSES = 4,
    RUN_NODES = 512
};

struct run_access {
    int process;
    uint32_t site; /* its own */
    int owner;
    struct rl_range range;
    bool writes;
    int node;
};

struct random_run {
    rl_random random;
    GPtrArray *records[RUN_PROCESSES]; /* a record's time is its node */
    int node_count;
    bool reaches[RUN_NODES][RUN_NODES];
    int send_of[RUN_NODES]; /* the START whose message a FINISH has taken, or 0 */
    GArray *accesses;
};

/* With `touches_memory`, it has puts, gets, loads, stores, flushes, fences and flags too. */
struct random_run *random_run_new(uint64_t seed, bool touches_memory);
void random_run_free(struct random_run *run);

/* Gives `order` all the records, in bursts from processes that the seed picks. */
void random_run_feed(const struct random_run *run, rl_order *order, uint64_t seed);

#endif
