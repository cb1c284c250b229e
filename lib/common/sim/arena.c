#include "sim/arena.h"

#include <stdlib.h>
#include <string.h>

struct rl_arena_block {
    struct rl_arena_block *next; /* among the spare ones, or in its bucket */
    uint64_t key;
    size_t size; /* its logarithm */
    max_align_t contents[];
};

enum {
    SMALLEST_SIZE = 6,
    FIRST_ROOM = 64
};

void (*rl_on_full_arena)(void);

static struct rl_arena_block *block_of(void *memory)
{
    return (void *)((char *)memory - offsetof(struct rl_arena_block, contents));
}

void *rl_arena_take(struct rl_arena *arena, size_t bytes)
{
    size_t size = SMALLEST_SIZE;
    while (((size_t)1 << size) < sizeof(struct rl_arena_block) + bytes)
        size++;
    struct rl_arena_block *block = arena->spare[size];
    if (block != NULL) {
        arena->spare[size] = block->next;
        return memset(block->contents, 0, bytes);
    }
    if ((size_t)(arena->end - arena->unused) < (size_t)1 << size) {
        if (rl_on_full_arena != NULL)
            rl_on_full_arena();
        abort();
    }
    /* Fresh memory is zeros already, and costs nothing until it is touched. */
    block = (void *)arena->unused;
    arena->unused += (size_t)1 << size;
    block->size = size;
    return block->contents;
}

void rl_arena_give(struct rl_arena *arena, void *memory)
{
    if (memory == NULL)
        return;
    struct rl_arena_block *block = block_of(memory);
    block->next = arena->spare[block->size];
    arena->spare[block->size] = block;
}

void *rl_arena_grow(struct rl_arena *arena, void *items, size_t *room, size_t item_bytes)
{
    const size_t old_bytes = *room * item_bytes;
    *room = *room > 0 ? 2 * *room : FIRST_ROOM;
    void *grown = rl_arena_take(arena, *room * item_bytes);
    if (items != NULL)
        memcpy(grown, items, old_bytes);
    rl_arena_give(arena, items);
    return grown;
}

static struct rl_arena_block **place_of(struct rl_arena *arena, uint64_t key)
{
    struct rl_arena_block **place =
        &arena->keyed[((key * UINT64_C(0x9e3779b97f4a7c15)) >> 40) % RL_ARENA_BUCKETS];
    while (*place != NULL && (*place)->key != key)
        place = &(*place)->next;
    return place;
}

void *rl_arena_find(struct rl_arena *arena, uint64_t key, size_t bytes)
{
    struct rl_arena_block **place = place_of(arena, key);
    if (*place == NULL) {
        *place = block_of(rl_arena_take(arena, bytes));
        (*place)->key = key;
        (*place)->next = NULL;
    }
    return (*place)->contents;
}

void rl_arena_forget(struct rl_arena *arena, uint64_t key)
{
    struct rl_arena_block **place = place_of(arena, key), *block = *place;
    if (block == NULL)
        return;
    *place = block->next;
    rl_arena_give(arena, block->contents);
}
