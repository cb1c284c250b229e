#include "probe/threads/sync.h"

#include "hooks/hooks.h"
#include "trace/allocations.h"

_Atomic bool rl_follows_threads;

/* A thread that polls acquires one object again and again, with nothing new to learn. */
static _Atomic uint64_t releases;
static __thread struct {
    const void *object;
    uint64_t releases;
} latest;

void rl_note_release(const void *object)
{
    rl_note_thread_sync(RL_RELEASES, (uintptr_t)object);
    releases++;
}

void rl_note_acquire(const void *object)
{
    const uint64_t count = releases;
    if (latest.object == object && latest.releases == count)
        return;
    latest.object = object;
    latest.releases = count;
    rl_note_thread_sync(RL_ACQUIRES, (uintptr_t)object);
}

static void on_atomic(const void *address, enum rl_ordering_kind kind)
{
    (kind == RL_RELEASES ? rl_releases : rl_acquires)(address);
}

void rl_begin_threads(void)
{
    if (rl_follows_threads || !RL_COMPILER_HAS_HOOKS || !rl_is_checked_build())
        return;
    rl_on_atomic = on_atomic;
    rl_follows_threads = true;
}
