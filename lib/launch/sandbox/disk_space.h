/* Free space in the temporary folders. Without it a right program fails, in any of many ways. */
#ifndef RL_SANDBOX_DISK_SPACE_H
#define RL_SANDBOX_DISK_SPACE_H

#include "sandbox/scratch.h"

#include <stdint.h>

/* Fails, naming the folder and the cure, if either is nearly full. It is cheap enough to sample. */
bool rl_has_disk_space(const rl_scratch *scratch, GError **error);

/* The same, proved by a write, since a quota does not show in a file system's free space. */
bool rl_has_disk_quota(const rl_scratch *scratch, GError **error);

/* In whichever folder has less. */
uint64_t rl_free_bytes(const rl_scratch *scratch);

/* Says how little there is, if a library might refuse to start for it; otherwise NULL. */
char *rl_disk_space_warning(const rl_scratch *scratch);

#endif
