#include "machine/work/integer_only.h"

#include "machine/work/pages.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LEAST_ARRAY_BYTES = 1 << 20,
    HUGE_ARRAY_BYTES = 8 << 20,
    TABLE_PAGES = 1 << RL_PAGE_TABLE_BITS,
};

struct rl_page *rl_page_tables[TABLE_PAGES];

uint64_t rl_frames_freed;

static uint32_t frames_made, frames_free;
static struct rl_sparse_array free_frames;

/* By system calls, since UCX puts hooks of its own in libc's functions. */
void rl_grow_array(struct rl_sparse_array *array, size_t bytes)
{
    size_t room = array->bytes != 0 ? array->bytes : LEAST_ARRAY_BYTES;
    while (room < bytes)
        room *= 2;
    if (room == array->bytes)
        return;
    const long items = array->items != NULL
                           ? syscall(SYS_mremap, array->items, array->bytes, room, MREMAP_MAYMOVE)
                           : syscall(SYS_mmap, NULL, room, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0L);
    if (items == -1) {
        static const char message[] = "ranklab: no memory is left for the model of the caches\n";
        syscall(SYS_write, STDERR_FILENO, message, sizeof message - 1);
        abort();
    }
    /* A huge page would make a few bytes cost two megabytes, in each of hundreds of ranks. */
    syscall(SYS_madvise, items, room, room < HUGE_ARRAY_BYTES ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    *array = (struct rl_sparse_array){(void *)items, room}; // NOLINT(performance-no-int-to-ptr)
}

void rl_free_array(struct rl_sparse_array *array)
{
    if (array->items != NULL)
        syscall(SYS_munmap, array->items, array->bytes);
    *array = (struct rl_sparse_array){0};
}

void rl_touch_page(struct rl_page *page, int socket)
{
    page->frame = frames_free > 0 ? ((uint32_t *)free_frames.items)[--frames_free] : ++frames_made;
    page->socket = socket;
}

static struct rl_page *entry_of(uint64_t number)
{
    struct rl_page **table = &rl_page_tables[number / TABLE_PAGES % TABLE_PAGES];
    if (*table == NULL) {
        struct rl_sparse_array array = {0};
        rl_grow_array(&array, TABLE_PAGES * sizeof(struct rl_page));
        *table = array.items;
    }
    return &(*table)[number % TABLE_PAGES];
}

void rl_follow_pages(const void *address, size_t bytes, bool are_borrowed)
{
    const uintptr_t start = (uintptr_t)address;
    for (uintptr_t at = start & -RL_PAGE_BYTES; bytes > 0 && at < start + bytes;
         at += RL_PAGE_BYTES) {
        struct rl_page *page = entry_of(at >> RL_PAGE_BITS);
        if (!page->is_followed)
            *page = (struct rl_page){.is_followed = true, .is_borrowed = are_borrowed};
    }
}

void rl_forget_pages(const void *address, size_t bytes, bool are_borrowed)
{
    const uintptr_t start = (uintptr_t)address;
    for (uintptr_t at = start & -RL_PAGE_BYTES; bytes > 0 && at < start + bytes;
         at += RL_PAGE_BYTES) {
        struct rl_page *page = rl_page_of(at >> RL_LINE_BITS);
        if (page == NULL || page->is_borrowed != are_borrowed)
            continue;
        if (page->frame != 0) {
            rl_grow_array(&free_frames, (frames_free + 1) * sizeof(uint32_t));
            ((uint32_t *)free_frames.items)[frames_free++] = page->frame;
            rl_frames_freed++;
        }
        *page = (struct rl_page){0};
    }
}
