/* In strict mode, an operation is followed from its start to its completion. */
#ifndef RL_PROBE_MPI_WATCH_H
#define RL_PROBE_MPI_WATCH_H

#include "probe/mpi/buffer_use.h"

#pragma GCC visibility push(hidden)

struct rl_watch {
    struct rl_group *group;
    struct rl_end own;
    struct rl_buffer_use read;
    struct rl_buffer_use filled;
    bool is_ready_send;

    /* The rest is for telling which message a receive has taken. */
    struct rl_op asked;
    struct rl_op outcome; /* its kind is RL_OP_NONE until it is complete */
    uint64_t number;      /* among its envelope's messages; 0 until that is known */
    struct rl_end sender; /* its site is 0 until it is known */
    MPI_Request handle;
    pthread_t thread; /* that started it */
    bool is_cancelled;
    struct rl_watch *earlier;
    struct rl_watch *later;
};

struct rl_watch *rl_watch_new(struct rl_group *group, uint32_t site);
void rl_watch_free(struct rl_watch *watch);

/* For a send or a receive, not yet started. A matched probe has no data. */
struct rl_watch *rl_watch_message(struct rl_group *group, uint32_t site, const struct rl_op *op,
                                  const void *buffer, int count, MPI_Datatype type);

/* `op` has been recorded, and MPI has not yet heard of it. */
void rl_watch_begin(struct rl_watch *watch, const struct rl_op *op, bool outlives_call);

/* A call that completes several operations concludes each before it ends any. */
void rl_watch_conclude(struct rl_watch *watch, const struct rl_op *outcome);
void rl_watch_end(struct rl_watch *watch);

/* A blocking call's `outcome` is on record. This frees the watch. */
void rl_watch_leave(struct rl_watch *watch, const struct rl_op *outcome);

/* A matched probe has ended, and `message` stands for what it took. */
void rl_watch_matched(const struct rl_watch *watch, MPI_Message message);

/* Before that message is received. Only the latest one is remembered. */
void rl_check_matched(uint32_t site, MPI_Message message, void *buffer, int count,
                      MPI_Datatype type);

/* Stops watching its buffers. */
void rl_watch_drop_buffers(struct rl_watch *watch);

#pragma GCC visibility pop

#endif
