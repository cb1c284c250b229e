/*
 * What a probe tells ThreadSanitizer, in the run that looks for races among threads. A library's
 * own accesses are hidden from it, so a wrapper states what its call does to memory. For a rule
 * such as "one collective at a time", it states an access to a token that stands for the object.
 */
#ifndef RL_PROBE_CORE_DETECTOR_H
#define RL_PROBE_CORE_DETECTOR_H

#include "trace/recorder.h"

__attribute__((weak)) void AnnotateIgnoreSyncBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreSyncEnd(const char *file, int line);

static inline bool rl_detects_races(void)
{
    return __builtin_expect(AnnotateIgnoreSyncBegin != NULL, false);
}

/* The words for two accesses that race. */
struct rl_race_wording {
    const char *kind;
    enum rl_severity severity;
    const char *message;
    const char *advice;
    const char *note; /* what the other thread does */
    bool is_token;
};

enum rl_thread_access {
    RL_THREAD_READS,
    RL_THREAD_WRITES,
    RL_THREAD_UPDATES, /* atomically, so that it races with all but its own kind */
};

/* These three are only for a run that detects races. */
void rl_detector_access(uint32_t site, const struct rl_race_wording *wording,
                        enum rl_thread_access access, const void *start, size_t bytes);

/* What this thread has done so far comes before what any does after it acquires the object. */
void rl_detector_release(const void *object);
void rl_detector_acquire(const void *object);

/* A byte that stands for the key, and for no other. */
const void *rl_token(uint64_t key);

/* Reads back from a report's stack what rl_detector_access was given. False for any other stack. */
bool rl_is_stated_access(void *const stack[], uint32_t *site,
                         const struct rl_race_wording **wording);

/* Names the variables of the races so far, which only the thread that declared them can do.
 * `body` and `data` are those of an OpenMP region that has just ended, or NULL. */
__attribute__((weak)) void rl_name_raced_variables(const void *body, const void *data);

#endif
