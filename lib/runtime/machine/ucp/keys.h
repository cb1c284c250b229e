/* An unpacked key. */
#ifndef RL_MACHINE_UCP_KEYS_H
#define RL_MACHINE_UCP_KEYS_H

#include "machine/ucp/objects.h"

#pragma GCC visibility push(hidden)

struct key;

/* An access holds its key, which the program may destroy once a small put has returned. */
struct key *hold_key(ucp_rkey_h handle);
void drop_key(struct key *key);

/* NULL if its memory is no longer there. */
ucp_rkey_h real_key(struct key *key);

#pragma GCC visibility pop

#endif
