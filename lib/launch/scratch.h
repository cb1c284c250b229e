/* Temporary folders that go away even if ranklab is killed. */
#ifndef RL_LAUNCH_SCRATCH_H
#define RL_LAUNCH_SCRATCH_H

#include "launch/error.h"

#include <sys/types.h>

typedef struct rl_scratch {
    char *files;  /* under TMPDIR */
    char *memory; /* under /dev/shm */
    pid_t janitor;
    int lifeline;
} rl_scratch;

rl_scratch *rl_scratch_new(GError **error);

/* Returns once both folders are gone. */
void rl_scratch_free(rl_scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_scratch, rl_scratch_free)

void rl_remove_tree(const char *path);

/* For a forked helper: leaves ranklab's session and name, so that what ends ranklab spares it. */
void rl_detach(const char *name);

#endif
