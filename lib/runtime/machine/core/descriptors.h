/* A thread that slept in the kernel would keep the turn, so it waits in modelled time instead. */
#ifndef RL_MACHINE_CORE_DESCRIPTORS_H
#define RL_MACHINE_CORE_DESCRIPTORS_H

#include "machine/core/turns.h"

/* A descriptor that the program finds readable whenever `is_ready`. It is -1 on failure. */
int rl_open_wakeup(bool (*is_ready)(void *context), void *context);
void rl_close_wakeup(int descriptor);

/* For a limit in milliseconds, of which a negative one is none. */
rl_time rl_deadline_in(int milliseconds);

/*
 * Tries until `attempt` succeeds, each time that there is news, or until `deadline`. A deadline
 * that has passed makes this one poll of `what`.
 */
bool rl_keep_trying(bool (*attempt)(void *context), void *context, const void *what,
                    rl_time deadline);

/* The same for an attempt on descriptors, which any process may make succeed. */
bool rl_await_descriptors(bool (*attempt)(void *context), void *context, const void *what,
                          rl_time deadline);

/* This thread has just done something, after a turn, that may have made some descriptor ready. */
void rl_descriptors_have_changed(void);

/* For a process that is about to exit, after its last turn. */
void rl_end_connections(void);

#endif
