/* Temporary folders that go away even if ranklab is killed. */
#ifndef RL_SANDBOX_SCRATCH_H
#define RL_SANDBOX_SCRATCH_H

#include "support/error.h"

#include <sys/types.h>

/* Stands in for /dev/shm, so that a grader can clear away what a killed check leaves. */
#define RL_ENV_MEMORY_FOLDER "RANKLAB_MEMORY_DIR"

#define RL_SCRATCH_PREFIX "ranklab-"

typedef struct rl_scratch {
    char *files;  /* under TMPDIR */
    char *memory; /* under /dev/shm */
    pid_t cleanup_pid;
    int cleanup_pipe;
} rl_scratch;

rl_scratch *rl_scratch_new(GError **error);

/* Returns once both folders are gone. */
void rl_scratch_free(rl_scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_scratch, rl_scratch_free)

void rl_remove_tree(const char *path);

/* Replaces `to`, which never passes through a state in which it is only partly there. */
bool rl_copy_file(const char *from, const char *to, GError **error);

/* Writes over `path` in place, as a compiler does, which unlike a replacement waits for no disk. */
bool rl_overwrite(const char *path, const void *bytes, size_t length, int mode, GError **error);

/* Every file at or beneath root/within, by its path from `root`, sorted. There may be none. */
GPtrArray *rl_files_under(const char *root, const char *within);

/* For sorting a GPtrArray of names. */
int rl_by_text(const void *first, const void *second);

/* For a forked process: leaves ranklab's session and name, so that what ends ranklab spares it. */
void rl_detach(const char *name);

#endif
