#include "trace/allocations.h"

#include "base/bundle.h"
#include "trace/recorder.h"
#include "trace/stacks.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer's own interface; weak, because most programs are built without it. */
#define WEAK __attribute__((weak))
WEAK int __sanitizer_get_ownership(const void *start);
WEAK size_t __sanitizer_get_allocated_size(const void *start);
WEAK int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const void *, size_t),
                                                   void (*on_free)(const void *));

/* The linker defines this in a checked program. */
WEAK extern const char rl_checked_build[];

enum {
    SETS = 4096,
    WAYS = 4,
    /*
     * To fill every large block would cost memory and time that the program itself may never use.
     * So only the first few are filled whole, and the others at each end.
     */
    WHOLE_BLOCKS_BYTES = 32 << 20,
    END_BYTES = 64 << 10
};

static struct rl_allocation blocks[SETS][WAYS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool rl_is_checked_build(void)
{
    return rl_checked_build != NULL;
}

static struct rl_allocation *set_of(const void *start)
{
    return blocks[(((uintptr_t)start * UINT64_C(0x9e3779b97f4a7c15)) >> 40) % SETS];
}

static struct rl_allocation *find(const void *start)
{
    struct rl_allocation *set = set_of(start);
    for (struct rl_allocation *block = set; block < set + WAYS; block++)
        if (block->start == start && start != NULL)
            return block;
    return NULL;
}

const struct rl_allocation *rl_allocation_at(const void *start)
{
    return find(start);
}

static void ignore_malloc(const void *start, size_t bytes)
{
    (void)start, (void)bytes;
}

static void note_free(const void *start)
{
    struct rl_allocation *block = find(start);
    if (block != NULL)
        block->is_freed = true;
}

static void lock_blocks(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_blocks(void)
{
    pthread_mutex_unlock(&lock);
}

static void begin(void)
{
    __sanitizer_install_malloc_and_free_hooks(ignore_malloc, note_free);
    pthread_atfork(lock_blocks, unlock_blocks, unlock_blocks);
}

static size_t worth_of(const struct rl_allocation *block)
{
    return block->is_freed ? 0 : block->bytes;
}

static struct rl_allocation *room_for(const void *start)
{
    struct rl_allocation *set = set_of(start), *least = find(start);
    if (least != NULL)
        return least;
    least = set;
    for (struct rl_allocation *block = set; block < set + WAYS; block++) {
        if (block->start == NULL)
            return block;
        if (worth_of(block) < worth_of(least))
            least = block;
    }
    return least;
}

static void fill_range(unsigned char *start, size_t from, size_t to)
{
    const uint64_t pattern = RL_UNSET_HEAP_WORD * (UINT64_C(1) << 32 | 1);
    for (; from < to && from % sizeof pattern != 0; from++)
        start[from] = (unsigned char)(pattern >> from % sizeof pattern * 8);
    for (; to - from >= sizeof pattern; from += sizeof pattern)
        memcpy(start + from, &pattern, sizeof pattern);
    for (; from < to; from++)
        start[from] = (unsigned char)(pattern >> from % sizeof pattern * 8);
}

static void fill(unsigned char *start, size_t from, size_t to)
{
    static _Atomic size_t spent;
    /* The sanitizer has left its own byte, unless the program has an operator new of its own. */
    if (from == 0 && *start != RL_UNSET_BYTE) // NOLINT(*UndefinedBinaryOperatorResult)
        return;
    const size_t bytes = to - from;
    if (bytes > 2 * (size_t)END_BYTES && spent + bytes > WHOLE_BLOCKS_BYTES) {
        fill_range(start, from, from + END_BYTES);
        from = to - END_BYTES;
    } else if (bytes > 2 * (size_t)END_BYTES) {
        spent += bytes;
    }
    fill_range(start, from, to);
}

static bool is_watched(void)
{
    return rl_recording() && __sanitizer_get_ownership != NULL;
}

/* The first `set` bytes have a value already. Returns `start`. */
static void *note(void *start, size_t bytes, size_t set, const char *call, const void *caller)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (start == NULL || !is_watched())
        return start;
    pthread_once(&once, begin);
    if (set < bytes)
        fill(start, set, bytes);
    lock_blocks();
    const struct rl_stack *stack = rl_stack_here(RL_STACK_OF_ALLOCATION);
    *room_for(start) = (struct rl_allocation){start, bytes, call, caller, stack, false};
    unlock_blocks();
    return start;
}

#define WRAPPER(symbol, parameters, arguments, call, bytes, set)       \
    void *__wrap_##symbol parameters;                                  \
    void *__wrap_##symbol parameters                                   \
    {                                                                  \
        const size_t kept = (set);                                     \
        return note(symbol arguments, bytes, kept, call, RL_CALLER()); \
    }

static size_t size_of(const void *old)
{
    return is_watched() && __sanitizer_get_ownership(old) ? __sanitizer_get_allocated_size(old) : 0;
}

WRAPPER(malloc, (size_t bytes), (bytes), "malloc", bytes, 0)
WRAPPER(calloc, (size_t count, size_t size), (count, size), "calloc", (count * size), SIZE_MAX)
WRAPPER(realloc, (void *old, size_t bytes), (old, bytes), "realloc", bytes, size_of(old))
WRAPPER(aligned_alloc, (size_t unit, size_t bytes), (unit, bytes), "aligned_alloc", bytes, 0)

int __wrap_posix_memalign(void **start, size_t unit, size_t bytes);
int __wrap_posix_memalign(void **start, size_t unit, size_t bytes)
{
    const int result = posix_memalign(start, unit, bytes);
    if (result == 0)
        note(*start, bytes, 0, "posix_memalign", RL_CALLER());
    return result;
}

/* C++'s operators new and new[]: plain, aligned, and with std::nothrow. */
#define OPERATOR(symbol, call, parameters, arguments) \
    WEAK void *symbol parameters;                     \
    WRAPPER(symbol, parameters, arguments, call, bytes, 0)

OPERATOR(_Znwm, "new", (size_t bytes), (bytes))
OPERATOR(_Znam, "new[]", (size_t bytes), (bytes))
OPERATOR(_ZnwmSt11align_val_t, "new", (size_t bytes, size_t unit), (bytes, unit))
OPERATOR(_ZnamSt11align_val_t, "new[]", (size_t bytes, size_t unit), (bytes, unit))
OPERATOR(_ZnwmRKSt9nothrow_t, "new", (size_t bytes, const void *tag), (bytes, tag))
OPERATOR(_ZnamRKSt9nothrow_t, "new[]", (size_t bytes, const void *tag), (bytes, tag))
