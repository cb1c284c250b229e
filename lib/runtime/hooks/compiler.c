/* The hooks that gcc calls, under ThreadSanitizer's names (lib/launch/compile/c.c). */
#include "hooks/hooks.h"

#include "trace/recorder.h"

#include <pthread.h>

/* The compiler declares these itself. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

uint32_t rl_watched_pages[RL_PAGE_SLOTS];
rl_access_handler *_Atomic rl_on_access;
void (*_Atomic rl_on_atomic)(const void *address, enum rl_ordering_kind kind);

void rl_hook_range(const void *address, size_t bytes, uint32_t flags, const void *code)
{
    rl_access_handler *handle = rl_on_access;
    if (handle != NULL && bytes > 0)
        handle((uintptr_t)address, bytes, flags | (bytes <= RL_WORD_BYTES ? RL_ACCESS_WORDS : 0),
               code);
}

#define HOOK(address, bytes, flags)                                                          \
    do {                                                                                     \
        const size_t slot = ((uintptr_t)(address) >> RL_PAGE_SHIFT) % RL_PAGE_SLOTS;         \
        if (__builtin_expect(__atomic_load_n(&rl_watched_pages[slot], __ATOMIC_RELAXED), 0)) \
            rl_hook_range(address, bytes, flags, RL_CALLER());                               \
    } while (0)

#define NAMED(name, bytes, flags)     \
    void __tsan_##name(void *address) \
    {                                 \
        HOOK(address, bytes, flags);  \
    }

#define PLAIN(bytes)                                       \
    NAMED(read##bytes, bytes, 0)                           \
    NAMED(write##bytes, bytes, RL_ACCESS_WRITES)           \
    NAMED(volatile_read##bytes, bytes, RL_ACCESS_VOLATILE) \
    NAMED(volatile_write##bytes, bytes, RL_ACCESS_VOLATILE | RL_ACCESS_WRITES)

PLAIN(1)
PLAIN(2)
PLAIN(4)
PLAIN(8)
PLAIN(16)

void __tsan_vptr_update(void *address, void *table)
{
    (void)table;
    HOOK(address, sizeof table, RL_ACCESS_WRITES);
}

void __tsan_read_range(void *address, size_t bytes)
{
    rl_hook_range(address, bytes, 0, RL_CALLER());
}

void __tsan_write_range(void *address, size_t bytes)
{
    rl_hook_range(address, bytes, RL_ACCESS_WRITES, RL_CALLER());
}

/* An atomic's hook does the operation too. The strongest order serves for any that is asked. */
#define ORDER __ATOMIC_SEQ_CST
#define UPDATES (RL_ACCESS_ATOMIC | RL_ACCESS_WRITES | RL_ACCESS_FETCHES)

static void orders(const void *address, int order, enum rl_ordering_kind kind)
{
    if (__builtin_expect(rl_on_atomic != NULL, false) && order != __ATOMIC_RELAXED)
        rl_on_atomic(address, kind);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define UPDATE(bits, type, name, builtin)                                   \
    type __tsan_atomic##bits##_##name(type *address, type value, int order) \
    {                                                                       \
        HOOK(address, sizeof value, UPDATES);                               \
        orders(address, order, RL_RELEASES);                                \
        const type old = builtin(address, value, ORDER);                    \
        orders(address, order, RL_ACQUIRES);                                \
        return old;                                                         \
    }

#define COMPARE(bits, type, name)                                                           \
    bool __tsan_atomic##bits##_##name(type *address, type *expected, type value, int order, \
                                      int failure_order)                                    \
    {                                                                                       \
        (void)failure_order;                                                                \
        HOOK(address, sizeof value, UPDATES);                                               \
        orders(address, order, RL_RELEASES);                                                \
        const bool is_done =                                                                \
            __atomic_compare_exchange_n(address, expected, value, false, ORDER, ORDER);     \
        orders(address, order, RL_ACQUIRES);                                                \
        return is_done;                                                                     \
    }

#define ATOMIC(bits, type)                                                 \
    type __tsan_atomic##bits##_load(const type *address, int order)        \
    {                                                                      \
        HOOK(address, sizeof *address, RL_ACCESS_ATOMIC);                  \
        const type value = __atomic_load_n(address, ORDER);                \
        orders(address, order, RL_ACQUIRES);                               \
        return value;                                                      \
    }                                                                      \
    void __tsan_atomic##bits##_store(type *address, type value, int order) \
    {                                                                      \
        HOOK(address, sizeof value, RL_ACCESS_ATOMIC | RL_ACCESS_WRITES);  \
        orders(address, order, RL_RELEASES);                               \
        __atomic_store_n(address, value, ORDER);                           \
    }                                                                      \
    UPDATE(bits, type, exchange, __atomic_exchange_n)                      \
    UPDATE(bits, type, fetch_add, __atomic_fetch_add)                      \
    UPDATE(bits, type, fetch_sub, __atomic_fetch_sub)                      \
    UPDATE(bits, type, fetch_and, __atomic_fetch_and)                      \
    UPDATE(bits, type, fetch_or, __atomic_fetch_or)                        \
    UPDATE(bits, type, fetch_xor, __atomic_fetch_xor)                      \
    UPDATE(bits, type, fetch_nand, __atomic_fetch_nand)                    \
    COMPARE(bits, type, compare_exchange_strong)                           \
    COMPARE(bits, type, compare_exchange_weak)
// NOLINTEND(bugprone-macro-parentheses)

ATOMIC(8, uint8_t)
ATOMIC(16, uint16_t)
ATOMIC(32, uint32_t)
ATOMIC(64, uint64_t)

/* The widest would need libatomic, which may well use a lock too. */
typedef unsigned __int128 wide;
static pthread_mutex_t wide_lock = PTHREAD_MUTEX_INITIALIZER;

#define WIDE(type, name, parameters, flags, step, result) \
    type __tsan_atomic128_##name parameters               \
    {                                                     \
        HOOK(address, sizeof *address, flags);            \
        orders(address, ORDER, RL_RELEASES);              \
        pthread_mutex_lock(&wide_lock);                   \
        const wide old = *address;                        \
        step;                                             \
        pthread_mutex_unlock(&wide_lock);                 \
        orders(address, ORDER, RL_ACQUIRES);              \
        return result;                                    \
    }
#define WIDE_UPDATE(name, new_value) \
    WIDE(wide, name, (wide * address, wide value), UPDATES, *address = (new_value), old)
#define WIDE_COMPARE(name)                                                   \
    WIDE(bool, name, (wide * address, wide * expected, wide value), UPDATES, \
         const bool is_equal = old == *expected;                             \
         *(is_equal ? address : expected) = is_equal ? value : old, is_equal)

WIDE(wide, load, (const wide *address), RL_ACCESS_ATOMIC, (void)0, old)
WIDE_UPDATE(store, value)
WIDE_UPDATE(exchange, value)
WIDE_UPDATE(fetch_add, old + value)
WIDE_UPDATE(fetch_sub, old - value)
WIDE_UPDATE(fetch_and, old &value)
WIDE_UPDATE(fetch_or, old | value)
WIDE_UPDATE(fetch_xor, old ^ value)
WIDE_UPDATE(fetch_nand, ~(old &value))
WIDE_COMPARE(compare_exchange_strong)
WIDE_COMPARE(compare_exchange_weak)

void __tsan_atomic_thread_fence(int order)
{
    orders(NULL, order, RL_RELEASES);
    __atomic_thread_fence(ORDER);
    orders(NULL, order, RL_ACQUIRES);
}

void __tsan_atomic_signal_fence(int order)
{
    (void)order;
}
