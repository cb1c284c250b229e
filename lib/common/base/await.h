/* Lets a process's other threads go first, so that one core gives the same order as many. */
#ifndef RL_BASE_AWAIT_H
#define RL_BASE_AWAIT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* True once `counter` is no longer `seen`; false if the other threads can go no further. */
bool rl_await_count(_Atomic uint32_t *counter, uint32_t seen);

/* Adds one, and wakes whoever waits for that. */
void rl_advance_count(_Atomic uint32_t *counter);

#endif
