/*
 * A command under a supervisor: a process that outlives ranklab, holds the command's process tree
 * to its limits, and leaves none of it behind. Everything built from a student's file runs as one.
 */
#ifndef RL_SANDBOX_JOB_H
#define RL_SANDBOX_JOB_H

#include "sandbox/sandbox.h"

#include <signal.h>
#include <stdint.h>

#define RL_MEBIBYTE (UINT64_C(1) << 20)

struct rl_job_spec {
    char **command;
    char **environment;
    const char *log; /* gets both output streams */
    bool reads_input;
    const char *input_copy; /* gets what it reads; may be NULL */
    const char *input;      /* a file that it reads instead; may be NULL */
    bool private_network;
    double seconds; /* 0 for no limit */
    uint64_t memory;
    unsigned processes;
    unsigned slowdown;                        /* on a slow host, how much less often to count */
    const char *folder;                       /* to start in; may be NULL */
    const struct rl_confinement *confinement; /* for a student's code, if a sandbox is on */
};

enum rl_job_end {
    RL_JOB_EXITED,
    RL_JOB_STOPPED,
    RL_JOB_OUT_OF_TIME,
    RL_JOB_OUT_OF_MEMORY,
    RL_JOB_TOO_MANY_PROCESSES,
    RL_JOB_OUT_OF_DISK,
};

struct rl_job_outcome {
    enum rl_job_end end;
    int wait_status; /* for RL_JOB_EXITED */
};

struct rl_job {
    pid_t supervisor;
    int line; /* readable once the job is over; closing it ends the job */
};

/* The default limit on the memory of a user's own build or run. */
uint64_t rl_half_of_memory(void);

bool rl_job_start(struct rl_job *job, const struct rl_job_spec *spec, GError **error);

/* Ends the job if it is still going, and returns once all its processes are gone. */
struct rl_job_outcome rl_job_finish(struct rl_job *job);

/* Starts a job and waits for it. Fails only if it cannot start or ranklab is interrupted. */
bool rl_job_run(const struct rl_job_spec *spec, struct rl_job_outcome *outcome, GError **error);

/* The start of what a job printed. RL_LOG_BYTES is enough for why it failed to start. */
#define RL_LOG_BYTES 16384
char *rl_job_log(const char *path, size_t bytes);

/* Set by the program's signal handler; whatever waits for a job watches it. */
extern volatile sig_atomic_t rl_interrupted;
bool rl_check_interrupt(GError **error);

#endif
