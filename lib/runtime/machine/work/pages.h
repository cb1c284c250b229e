/*
 * Which pages are the program's. Each gets a frame at its first touch, and the cache model knows
 * only frames, so that it does not matter where the system has put anything.
 */
#ifndef RL_MACHINE_WORK_PAGES_H
#define RL_MACHINE_WORK_PAGES_H

#include "counting/counting.h"

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

enum {
    RL_PAGE_BITS = 12, /* of the model, whatever the system's are */
    RL_PAGE_BYTES = 1 << RL_PAGE_BITS,
    RL_LINE_BYTES = 1 << RL_LINE_BITS,
    RL_LINES_PER_PAGE = RL_PAGE_BYTES / RL_LINE_BYTES,
    RL_PAGE_TABLE_BITS = 18, /* for each of the two levels */
};

struct rl_page {
    uint32_t frame : 27; /* 0 until it is touched */
    uint32_t socket : 3;
    uint32_t is_followed : 1;
    uint32_t is_borrowed : 1; /* from a library, for as long as it is open */
};

extern struct rl_page *rl_page_tables[1 << RL_PAGE_TABLE_BITS];

extern uint64_t rl_frames_freed; /* ever */

/* NULL for a library's memory, where every access hits. */
static inline struct rl_page *rl_page_of(uint64_t line)
{
    const uint64_t number = line / RL_LINES_PER_PAGE, mask = (1 << RL_PAGE_TABLE_BITS) - 1;
    struct rl_page *table = rl_page_tables[number >> RL_PAGE_TABLE_BITS & mask];
    return table != NULL && table[number & mask].is_followed ? &table[number & mask] : NULL;
}

/* Of a page that has been touched. */
static inline uint64_t rl_line_number(const struct rl_page *page, uint64_t line)
{
    return (uint64_t)page->frame * RL_LINES_PER_PAGE + line % RL_LINES_PER_PAGE;
}

void rl_touch_page(struct rl_page *page, int socket);

/* Both take each page that holds any of the bytes. The second leaves those of the other kind. */
void rl_follow_pages(const void *address, size_t bytes, bool are_borrowed);
void rl_forget_pages(const void *address, size_t bytes, bool are_borrowed);

/* Zeros that take no memory until they are written. It may move when it grows. */
struct rl_sparse_array {
    void *items;
    size_t bytes;
};

void rl_grow_array(struct rl_sparse_array *array, size_t bytes);
void rl_free_array(struct rl_sparse_array *array);

#pragma GCC visibility pop

#endif
