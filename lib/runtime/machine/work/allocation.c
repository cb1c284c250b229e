/* The ways in which the program gets memory. The rewriter puts rl_counted_ before libc's names. */
#include "machine/work/counted.h"
#include "probe/core/next.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define DEFINE(type, name, parameters) \
    type name parameters;              \
    type name parameters

enum {
    ALLOCATION_CYCLES = 25,
    MAPPING_CYCLES = 3000,
};

static void *allocate(size_t bytes, size_t alignment, bool is_zeroed)
{
    rl_own_tally.ticks += ALLOCATION_CYCLES * RL_TICKS_PER_CYCLE;
    return rl_heap_allocate(bytes, alignment, is_zeroed);
}

static bool suits(size_t alignment)
{
    return rl_own_counter != NULL && alignment != 0 && (alignment & (alignment - 1)) == 0;
}

void *rl_allocate_for_program(size_t bytes)
{
    return rl_work_is_counted() ? rl_heap_allocate(bytes, RL_LINE_BYTES, true) : calloc(1, bytes);
}

DEFINE(void *, rl_counted_malloc, (size_t bytes))
{
    return rl_own_counter != NULL ? allocate(bytes, 0, false) : malloc(bytes);
}

void *rl_counted_realloc(void *block, size_t bytes)
{
    return block == NULL ? rl_counted_malloc(bytes) : realloc(block, bytes);
}

DEFINE(void *, rl_counted_calloc, (size_t count, size_t size))
{
    size_t bytes;
    if (rl_own_counter == NULL || __builtin_mul_overflow(count, size, &bytes))
        return calloc(count, size);
    return allocate(bytes, 0, true);
}

DEFINE(void *, rl_counted_aligned_alloc, (size_t alignment, size_t bytes))
{
    return suits(alignment) ? allocate(bytes, alignment, false) : aligned_alloc(alignment, bytes);
}

DEFINE(void *, rl_counted_memalign, (size_t alignment, size_t bytes))
{
    return suits(alignment) ? allocate(bytes, alignment, false) : memalign(alignment, bytes);
}

DEFINE(void *, rl_counted_valloc, (size_t bytes))
{
    return rl_counted_memalign((size_t)sysconf(_SC_PAGESIZE), bytes);
}

DEFINE(int, rl_counted_posix_memalign, (void **block, size_t alignment, size_t bytes))
{
    if (!suits(alignment) || alignment < sizeof(void *))
        return posix_memalign(block, alignment, bytes);
    void *made = allocate(bytes, alignment, false);
    if (made == NULL)
        return ENOMEM;
    *block = made;
    return 0;
}

DEFINE(void *, rl_counted_mmap,
       (void *wanted, size_t bytes, int protection, int flags, int file, off_t offset))
{
    void *address = mmap(wanted, bytes, protection, flags, file, offset);
    if (address == MAP_FAILED || rl_own_counter == NULL)
        return address;
    rl_own_tally.ticks += MAPPING_CYCLES * RL_TICKS_PER_CYCLE;
    rl_follow_pages(address, bytes, false);
    rl_clear_filters();
    if ((flags & MAP_SHARED) != 0)
        rl_open_memory(address, bytes);
    return address;
}

DEFINE(void *, rl_counted_mmap64,
       (void *wanted, size_t bytes, int protection, int flags, int file, off_t offset))
{
    return rl_counted_mmap(wanted, bytes, protection, flags, file, offset);
}

DEFINE(int, rl_counted_munmap, (void *address, size_t bytes))
{
    const int status = munmap(address, bytes);
    if (status == 0 && rl_own_counter != NULL) {
        rl_close_memory(address);
        rl_forget_pages(address, bytes, false);
        rl_clear_filters();
    }
    return status;
}

/* C++'s operator new, which libstdc++ calls for the program too. The real one knows how to throw.
 */
DEFINE(void *, _Znwm, (size_t bytes))
{
    void *block = rl_counted_malloc(bytes);
    return block != NULL ? block : RL_NEXT(_Znwm)(bytes);
}

DEFINE(void *, _ZnwmSt11align_val_t, (size_t bytes, size_t alignment))
{
    void *block = rl_counted_memalign(alignment, bytes);
    return block != NULL ? block : RL_NEXT(_ZnwmSt11align_val_t)(bytes, alignment);
}
