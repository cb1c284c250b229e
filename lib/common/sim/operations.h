/* What can be asked of a modelled machine. Processes are named by their ranks in the world. */
#ifndef RL_SIM_OPERATIONS_H
#define RL_SIM_OPERATIONS_H

#include "sim/machine.h"

enum {
    RL_SIM_ANY_SOURCE = -1
};

/* Messages from one process to another arrive in the order in which they were sent. */
struct rl_sim_message {
    int source; /* filled in by the machine */
    int target;
    uint64_t channel;
    uint64_t tag;
    uint64_t bytes;
    uint64_t label;      /* the sender's own, by which the receiver finds the real bytes */
    bool is_synchronous; /* it waits for its receive, however short it is */
};

/* A receive takes the first message to arrive that fits, and a message the first receive. */
struct rl_sim_pattern {
    int source;
    uint64_t channel;
    uint64_t tag;
    uint64_t ignore; /* bits of the tag that need not match */
};

/* A put, a get, an atomic or a flush. It keeps its place among its origin's messages to `target`. */
struct rl_sim_access {
    int target;
    uint64_t bytes_out;
    uint64_t bytes_back;
};

/* What one thread has computed. */
struct rl_work {
    rl_time time;                          /* if it had the memory to itself */
    uint64_t memory_bytes[RL_MAX_SOCKETS]; /* to and from each socket's memory */
    bool is_progress; /* it cannot be the mere turning of a loop that waits for something */
};

#endif
