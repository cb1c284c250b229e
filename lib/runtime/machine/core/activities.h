/*
 * What an API's layer asks of the modelled network. The machine decides when things happen and
 * which message a receive takes; the layer then has the real library move those very bytes.
 *
 * To start something takes no turn. It happens at this thread's time, after the machine's overhead.
 */
#ifndef RL_MACHINE_CORE_ACTIVITIES_H
#define RL_MACHINE_CORE_ACTIVITIES_H

#include "machine/core/turns.h"

/*
 * A part of the layer's own record of an operation, which must stay in place until it is complete.
 * Both functions may be NULL. They run as the library, and must neither take a turn nor call the
 * program.
 */
struct rl_activity {
    /* Of an access, at the moment that it reaches its target, whatever the program is doing. */
    void (*on_arrival)(struct rl_activity *activity);
    /* In this process's next poll or wait, in the order of completion. It may free the activity. */
    void (*on_completion)(struct rl_activity *activity);

    /* The machine sets the rest. */
    bool is_complete;
    bool is_cancelled;
    rl_time completed_at;
    struct rl_sim_message message; /* that a receive has taken */
    struct rl_sim_op *op;
};

/* True if the message is eager. Then it is complete already, and on_completion is not called. */
bool rl_start_send(struct rl_activity *activity, struct rl_sim_message message);

void rl_start_receive(struct rl_activity *activity, struct rl_sim_pattern pattern);

/* Takes a turn. True if the receive had no message yet; it then completes, as cancelled. */
bool rl_cancel_receive(struct rl_activity *activity);

/* After a poll: the first message that has arrived, fits and has no receive; or NULL. */
const struct rl_sim_message *rl_find_message(struct rl_sim_pattern pattern);

/* Sets one that was found aside, for rl_start_claimed_receive alone. */
void rl_claim_message(const struct rl_sim_message *message);
void rl_start_claimed_receive(struct rl_activity *activity, const struct rl_sim_message *message);

/* It completes when its reply is back. */
void rl_start_access(struct rl_activity *activity, struct rl_sim_access access);

/* In on_arrival: there is no reply until some process gives the result to rl_release_reply. */
struct rl_sim_op *rl_hold_reply(struct rl_activity *activity);
void rl_release_reply(struct rl_sim_op *op);

/* Sleeps until all these are complete, and runs the completions that are due. None may be freed. */
void rl_await_all(struct rl_activity *const activities[], size_t count);

/* Reads or writes the shared file system, and returns when that is done. */
void rl_use_file_system(uint64_t bytes);

/* The real libraries ------------------------------------------------------------------------- */

/*
 * Adds a function that makes a real library progress, and does nothing that the program or the
 * machine could notice. It runs as the library, also while this process does not have the turn.
 */
void rl_add_real_progress(void (*progress)(void));

enum {
    RL_ALL_PEERS = -1
};

/* Makes this process and `peer` progress until `is_done`, which takes no modelled time. */
void rl_progress_until(bool (*is_done)(void *context), void *context, int peer);

#endif
