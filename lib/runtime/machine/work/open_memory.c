/* The memory that other ranks can reach. */
#include "machine/work/integer_only.h"

#include "machine/work/counted.h"

struct region {
    const void *address;
    size_t bytes;
};

static struct rl_sparse_array list;
static size_t count;

bool rl_is_open(uintptr_t start, size_t bytes)
{
    const struct region *regions = list.items;
    for (size_t i = 0; i < count; i++)
        if (start < (uintptr_t)regions[i].address + regions[i].bytes &&
            (uintptr_t)regions[i].address < start + bytes)
            return true;
    return false;
}

void rl_open_memory(const void *address, size_t bytes)
{
    if (!rl_work_is_counted())
        return;
    rl_grow_array(&list, (count + 1) * sizeof(struct region));
    ((struct region *)list.items)[count++] = (struct region){address, bytes};
    rl_follow_pages(address, bytes, true);
    rl_clear_filters();
}

void rl_close_memory(const void *address)
{
    struct region *regions = list.items;
    size_t place = count;
    while (place > 0 && regions[place - 1].address != address)
        place--;
    if (place == 0)
        return;
    const struct region closed = regions[place - 1];
    regions[place - 1] = regions[--count];
    const uintptr_t start = (uintptr_t)address, end = start + closed.bytes;
    for (uintptr_t page = start & -RL_PAGE_BYTES; closed.bytes > 0 && page < end;
         page += RL_PAGE_BYTES)
        if (!rl_is_open(page, RL_PAGE_BYTES))
            rl_forget_pages((const char *)address + (page - start), 1, true);
    rl_clear_filters();
}
