/* mpirun listens on every address, so a local run gets a network of its own where it can. */
#ifndef RL_LAUNCH_NETWORK_H
#define RL_LAUNCH_NETWORK_H

#include <stdbool.h>

/* Tries it in a throwaway process, because a failure half-way cannot be undone. */
bool rl_network_can_be_private(void);

/* Leaves this process with only loopback, and with System V memory that dies with it. */
bool rl_network_make_private(void);

#endif
