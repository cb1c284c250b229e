/*
 * A checked program calls a hook before each load and store that could matter, and before libc's
 * common functions make theirs. The hooks pass on those in a page that the probe watches.
 */
#ifndef RL_HOOKS_HOOKS_H
#define RL_HOOKS_HOOKS_H

#include "trace/order_records.h"

#include <stdbool.h>
#include <stddef.h>

/* A student's program is built by the compiler that builds this. */
#ifdef __clang__
#define RL_COMPILER_HAS_HOOKS false
#else
#define RL_COMPILER_HAS_HOOKS true
#endif

enum {
    RL_PAGE_SHIFT = 12,
    RL_PAGE_SLOTS = 1 << 18, /* pages that are a gigabyte apart share one */
    RL_WIDEST_ACCESS = 16    /* that is looked up by its first byte alone */
};

/* How many watchpoints each page has. */
extern uint32_t rl_watched_pages[RL_PAGE_SLOTS];

/* `flags` are enum rl_access_flag, and `code` is where the access is made. */
typedef void rl_access_handler(uintptr_t address, size_t bytes, uint32_t flags, const void *code);

/* NULL while nothing is watched. */
extern rl_access_handler *_Atomic rl_on_access;

/* If set, it hears before an atomic operation releases, and after one acquires. A fence has NULL.
 */
extern void (*_Atomic rl_on_atomic)(const void *address, enum rl_ordering_kind kind);

/* If set, it hears before the program writes to a socket, a pipe or a file, and after it reads. */
extern void (*_Atomic rl_on_stream)(enum rl_ordering_kind kind, const void *code);

/* For any number of bytes, and for code that has no hooks but acts for the program. */
void rl_hook_range(const void *address, size_t bytes, uint32_t flags, const void *code);

#endif
