/*
 * Whether a program throws away what a call returns. Its source does not say so at run time, but
 * the instructions after the call do, in a prebuilt program too.
 */
#ifndef RL_PROBE_CORE_RESULTS_H
#define RL_PROBE_CORE_RESULTS_H

#include "probe/core/instructions.h"

#include <stdbool.h>

/*
 * True only if, on every path from `caller`, the result's register is overwritten before it is
 * read. `caller` is a return address on this thread's stack. Any unfamiliar instruction gives
 * false.
 */
bool rl_result_is_discarded(const void *caller);

/* The same for any processor's code. `returns` lists where each return goes, and ends with NULL. */
bool rl_is_overwritten(rl_decoder *decode, const uint8_t *code, void *const returns[]);

#endif
