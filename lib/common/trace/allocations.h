/*
 * The blocks that a checked program allocates itself. It is linked with --wrap for malloc, new and
 * their like, so no library's allocations come here, and they cost nothing more.
 */
#ifndef RL_TRACE_ALLOCATIONS_H
#define RL_TRACE_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Fills a new block. Like the 0xfe bytes of an unset local it is far from 0 as any type, but it
 * is nothing that memset could have written.
 */
#define RL_UNSET_HEAP_WORD UINT32_C(0xfefefec5)

struct rl_allocation {
    const void *_Atomic start;
    size_t bytes;
    const char *call;             /* "malloc", "new", "new[]" */
    const void *caller;           /* to which that returns */
    const struct rl_stack *stack; /* may be NULL */
    bool is_freed;
};

/* The latest block that began at `start`, or NULL. Among many blocks, small ones are forgotten. */
const struct rl_allocation *rl_allocation_at(const void *start);

/* Whether ranklab built the program, with these wrappers, debug information and no optimiser. */
bool rl_is_checked_build(void);

#endif
