/* The calling process's descendants, read from /proc. */
#ifndef RL_SANDBOX_PROCESS_TREE_H
#define RL_SANDBOX_PROCESS_TREE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct rl_usage {
    unsigned processes;
    unsigned threads;
    uint64_t memory;        /* resident bytes, leaving out mapped files */
    uint64_t unnamed_files; /* bytes in files that are deleted but still open */
};

/* Looking at open files is slow, so `unnamed_files` is 0 unless asked for. */
struct rl_usage rl_process_tree_usage(bool with_files);

/* Like `memory`, but a page that several share counts once. It is slow. */
uint64_t rl_process_tree_distinct_memory(void);

/* The descendant of `ancestor` whose number in its own namespace is `claimed`, or 0. */
pid_t rl_process_tree_find(pid_t ancestor, pid_t claimed);

enum rl_readiness {
    RL_ASLEEP,
    RL_RUNNABLE,
    RL_AWAITS_DISK,
    RL_STOPPED,
};

struct rl_cpu_use {
    double cpu_seconds;
    enum rl_readiness readiness; /* of its first thread */
};

/* Zeros if there is no such process. */
struct rl_cpu_use rl_cpu_use_of(pid_t pid);

/* Returns once none is left. The caller must be their subreaper. */
void rl_process_tree_kill(void);

#endif
