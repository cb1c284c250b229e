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

/* A put, a get, an atomic or a flush. It keeps its place among its origin's messages to `target`.
 */
struct rl_sim_access {
    int target;
    uint64_t bytes_out;
    uint64_t bytes_back;
};

enum rl_sim_collective_kind {
    RL_SIM_START_OR_END, /* all leave at the time at which the last comes */
    RL_SIM_BARRIER,
    RL_SIM_BROADCAST,
    RL_SIM_REDUCE,
    RL_SIM_ALLREDUCE,
    RL_SIM_SCAN,
    RL_SIM_GATHER,
    RL_SIM_SCATTER,
    RL_SIM_ALLGATHER,
    RL_SIM_REDUCE_SCATTER,
    RL_SIM_ALLTOALL,
    RL_SIM_EXCHANGE, /* each message goes straight to its peer, as in the v forms */
};

#define RL_SIM_NO_MESSAGE UINT64_MAX

/* One member's part in a collective. */
struct rl_sim_collective {
    enum rl_sim_collective_kind kind;
    uint64_t key; /* the same for all its members, and for no other collective */
    int size;
    int rank;
    int root;
    const int *members;
    uint64_t bytes;         /* of the vector, or of one member's block */
    const uint64_t *blocks; /* each member's, if they differ in an allgather or a reduce-scatter */
    const uint64_t *gives;  /* of an exchange, by peer: bytes, or RL_SIM_NO_MESSAGE */
    const uint64_t *takes;
    bool needs_hosts; /* no switch can do its operation */
};

/* What one thread has computed. */
struct rl_work {
    rl_time time;                          /* if it had the memory to itself */
    uint64_t memory_bytes[RL_MAX_SOCKETS]; /* to and from each socket's memory */
    bool is_progress;    /* it cannot be the mere turning of a loop that waits for something */
    bool has_arithmetic; /* in floating point, which such a loop needs only to watch the clock */
};

#endif
