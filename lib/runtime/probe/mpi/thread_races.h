/* MPI's rules for threads, stated to the detector. In any other run these do nothing. */
#ifndef RL_PROBE_MPI_THREAD_RACES_H
#define RL_PROBE_MPI_THREAD_RACES_H

#include "probe/core/detector.h"
#include "probe/mpi/buffer_use.h"

#pragma GCC visibility push(hidden)

extern const struct rl_race_wording rl_out_of_turn;

/* Only for a run that detects races. What follows is on behalf of this thread's latest call. */
void rl_thread_races_begin(int granted);
void rl_state_call(const char *name, uint32_t site);

/* As an operation starts; and as a request's completes, just before its buffer is returned. */
void rl_state_buffer(const struct rl_buffer_use *use);
void rl_state_return(const struct rl_buffer_use *use);

void rl_state_collective(uint64_t channel);

/* A start, a wait or a test. `request` is the probe's own record of it, or NULL. */
void rl_state_request(const MPI_Request *handle, const void *request);

/* The call uses or frees a communicator, a datatype or the like. */
void rl_state_object(const void *handle, const char *noun, bool frees);

/* A receive or a probe has found a message. */
void rl_state_match(const struct rl_op *op);

/* The call may have heard from other ranks. One that ends in rl_leave need not say so. */
void rl_state_news(void);

#pragma GCC visibility pop

#endif
