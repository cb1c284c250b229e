#include "base/await.h"

#include <ranklab/stage.h>

bool rl_await_second_thread(void)
{
    static _Atomic uint32_t meetings;
    static atomic_flag is_awaited = ATOMIC_FLAG_INIT;
    const uint32_t seen = meetings;
    if (atomic_flag_test_and_set(&is_awaited)) {
        rl_advance_count(&meetings);
        return true;
    }
    const bool met = rl_await_count(&meetings, seen);
    atomic_flag_clear(&is_awaited);
    return met;
}
