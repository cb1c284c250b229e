/* What ThreadSanitizer would not see of the program's own code. */
#include "hooks/hooks.h"
#include "probe/core/detector.h"

#define WEAK __attribute__((weak))
WEAK void __tsan_func_entry(const void *caller);
WEAK int omp_get_max_threads(void);
WEAK void __tsan_func_exit(void);
WEAK void __tsan_read_range(uintptr_t start, size_t bytes);
WEAK void __tsan_write_range(uintptr_t start, size_t bytes);

/* It is told to ignore libc's functions, whoever calls them. The program's own calls come here. */
static void on_access(uintptr_t address, size_t bytes, uint32_t flags, const void *code)
{
    __tsan_func_entry(code);
    (flags & RL_ACCESS_WRITES ? __tsan_write_range : __tsan_read_range)(address, bytes);
    __tsan_func_exit();
}

__attribute__((constructor)) static void start(void)
{
    if (!rl_detects_races())
        return;
    rl_on_access = on_access;
    /* As it starts, Archer adds a caller to the stack for good. Here it is beneath the program's.
     */
    if (omp_get_max_threads != NULL)
        omp_get_max_threads();
}

/* ThreadSanitizer knows no fences, and would take a flag that is passed with `omp flush` for a
 * race. */
void __tsan_atomic_thread_fence(int order);
void __tsan_atomic_thread_fence(int order)
{
    static char fences;
    (void)order;
    rl_detector_release(&fences);
    atomic_thread_fence(memory_order_seq_cst);
    rl_detector_acquire(&fences);
}
