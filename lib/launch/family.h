/* The calling process's descendants, read from /proc. */
#ifndef RL_LAUNCH_FAMILY_H
#define RL_LAUNCH_FAMILY_H

#include <stdint.h>

struct rl_usage {
    unsigned processes;
    uint64_t memory; /* resident bytes, leaving out mapped files */
};

struct rl_usage rl_family_usage(void);

/* Returns once none is left. The caller must be their subreaper. */
void rl_family_kill(void);

#endif
