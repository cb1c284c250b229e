#include "probe/core/detector.h"

#include "probe/core/handles.h"
#include "probe/core/variables.h"

#include <pthread.h>

#define WEAK __attribute__((weak))
WEAK void __tsan_func_entry(const void *caller);
WEAK void __tsan_func_exit(void);
WEAK void __tsan_read_range(const void *start, size_t bytes);
WEAK void __tsan_write_range(const void *start, size_t bytes);
WEAK void __tsan_atomic8_store(const void *address, char value, int order);
WEAK void __tsan_release(const void *object);
WEAK void __tsan_acquire(const void *object);

/*
 * Of an earlier access ThreadSanitizer keeps only the stack. So the site and the wording go there,
 * as two callers. A site's number travels as an address in this array.
 */
static char site_marks[UINT16_MAX];

void rl_detector_access(uint32_t site, const struct rl_race_wording *wording,
                        enum rl_thread_access access, const void *start, size_t bytes)
{
    __tsan_func_entry(&site_marks[site < sizeof site_marks ? site : 0]);
    __tsan_func_entry(wording);
    if (access == RL_THREAD_READS)
        __tsan_read_range(start, bytes);
    else if (access == RL_THREAD_WRITES)
        __tsan_write_range(start, bytes);
    else
        __tsan_atomic8_store(start, 0, __ATOMIC_RELAXED);
    __tsan_func_exit();
    __tsan_func_exit();
}

bool rl_is_stated_access(void *const stack[], uint32_t *site,
                         const struct rl_race_wording **wording)
{
    /* An atomic access has a frame more. */
    for (size_t i = 2; i <= 3; i++) {
        const uintptr_t number = (uintptr_t)stack[i] - (uintptr_t)site_marks;
        if (number < sizeof site_marks) {
            *site = (uint32_t)number;
            *wording = stack[i - 1];
            return true;
        }
    }
    return false;
}

void rl_detector_release(const void *object)
{
    __tsan_release(object);
}

void rl_detector_acquire(const void *object)
{
    __tsan_acquire(object);
}

const void *rl_token(uint64_t key)
{
    static struct rl_handles tokens;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const struct rl_handle *entry = rl_handle_at(&tokens, rl_memory_at(key), sizeof *entry + 1);
    pthread_mutex_unlock(&lock);
    return entry + 1;
}
