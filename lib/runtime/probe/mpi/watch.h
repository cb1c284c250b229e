/* In strict mode, an operation is followed from its start to its completion. */
#ifndef RL_PROBE_MPI_WATCH_H
#define RL_PROBE_MPI_WATCH_H

#include "probe/mpi/buffer_use.h"

#pragma GCC visibility push(hidden)

struct rl_watch {
    uint32_t site;
    struct rl_buffer_use read;
    struct rl_buffer_use filled;
    /* The rest is of a message. */
    struct rl_signature signature;
    bool has_signature;
    bool is_ready_send;
};

struct rl_watch *rl_watch_new(uint32_t site);
void rl_watch_free(struct rl_watch *watch);

/* For a send or a receive, not yet started. */
struct rl_watch *rl_watch_message(uint32_t site, const struct rl_op *op, const void *buffer,
                                  int count, MPI_Datatype type);

/* Just before `op` is recorded. */
void rl_watch_prepare(struct rl_watch *watch, const struct rl_op *op);

/* `op` has been recorded, and MPI has not yet heard of it. */
void rl_watch_begin(struct rl_watch *watch, const struct rl_op *op, bool outlives_call);

/* MPI has given `result` for an operation, whose FINISH is not yet on record. */
void rl_watch_settle(const struct rl_watch *watch, const struct rl_op *op, int result);

/* The buffers are the program's again. */
void rl_watch_end(struct rl_watch *watch, const struct rl_op *outcome);

/* A blocking call's `outcome` is on record. This frees the watch. */
void rl_watch_leave(struct rl_watch *watch, const struct rl_op *outcome);

/* The matched probe `op` has ended, and `message` stands for what it took. */
void rl_note_matched(const struct rl_op *op, MPI_Message message);

/* Before that message is received. */
void rl_watch_matched(uint32_t site, MPI_Message message, void *buffer, int count,
                      MPI_Datatype type);

/* See struct rl_doubt_record. */
void rl_note_doubt(uint64_t channel, uint64_t cancelled);

/* Stops watching its buffers. */
void rl_watch_drop_buffers(struct rl_watch *watch);

#pragma GCC visibility pop

#endif
