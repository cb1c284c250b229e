#ifndef RL_MACHINE_CORE_LIBC_CLOCKS_H
#define RL_MACHINE_CORE_LIBC_CLOCKS_H

#include "machine/core/turns.h"

#include <time.h>

rl_time rl_span_of(const struct timespec *time);

/* The modelled time at which the program's clocks will show `time`. */
rl_time rl_deadline_of(const struct timespec *time);

#endif
