/* The simulator's memory. It is one stretch, so that processes can share it at one address. */
#ifndef RL_SIM_ARENA_H
#define RL_SIM_ARENA_H

#include <stddef.h>
#include <stdint.h>

enum {
    RL_ARENA_SIZES = 48,
    RL_ARENA_BUCKETS = 4096
};

struct rl_arena {
    char *unused;
    char *end;
    struct rl_arena_block *spare[RL_ARENA_SIZES]; /* by the logarithm of their size */
    struct rl_arena_block *keyed[RL_ARENA_BUCKETS];
};

/* If set, it is called when an arena is full. If it returns, the process aborts. */
extern void (*rl_on_full_arena)(void);

/* Zeroed. */
void *rl_arena_take(struct rl_arena *arena, size_t bytes);
void rl_arena_give(struct rl_arena *arena, void *memory);

/* An array with room for twice as many items, or for a first few. `items` may be NULL. */
void *rl_arena_grow(struct rl_arena *arena, void *items, size_t *room, size_t item_bytes);

/* The memory that has this key, which is made at its first use. */
void *rl_arena_find(struct rl_arena *arena, uint64_t key, size_t bytes);
void rl_arena_forget(struct rl_arena *arena, uint64_t key);

#endif
