/*
 * The program's own sockets, pipes and event descriptors. They are the real ones, tried without
 * blocking. They serve to set things up, so the model is plain: a write to a network socket takes
 * its writer as long as a message takes on an idle network, and the bytes are then there.
 */
#ifndef RL_MACHINE_CORE_SOCKETS_H
#define RL_MACHINE_CORE_SOCKETS_H

#include "machine/core/descriptors.h"

#pragma GCC visibility push(hidden)

enum rl_descriptor_kind {
    RL_LEFT_ALONE,
    RL_LOCAL_DESCRIPTOR, /* a pipe, an event descriptor or a socket within the host */
    RL_NETWORK_SOCKET,
};

enum rl_descriptor_kind rl_kind_of_descriptor(int descriptor);

/* For a call with these flags, by the descriptor's mode and its SO_RCVTIMEO or SO_SNDTIMEO. */
rl_time rl_deadline_on(int descriptor, int flags, int option);

void rl_cross_network(size_t bytes);

#pragma GCC visibility pop

#endif
