/*
 * The program's own heap. Where libc would put a block depends on what the real libraries have
 * allocated, and so on real time. Here it depends on the program alone.
 */
#include "machine/work/counted.h"
#include "probe/core/next.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_BYTES ((size_t)1 << 40)

enum {
    ALIGNMENT = 16,
    STEPS = 4, /* of size, for each doubling */
    CLASSES = 41 * STEPS,
    LARGE_BYTES = 1 << 20, /* such a block's pages go back to the system when it is freed */
    GROWTH = 1 << 16,      /* no system's page is larger */
    HUGE_PAGE = 2 << 20,
};

/* It stands just before what the program gets. */
struct header {
    uint64_t bytes;
    uint64_t size_class : 16;
    uint64_t offset : 48; /* from the start of the block */
};

static struct {
    char *start, *used, *usable, *end;
    void *free[CLASSES];
    atomic_flag is_busy; /* a library's own thread may free a block */
} heap;

static size_t size_of(unsigned size_class)
{
    return ((size_t)(STEPS + size_class % STEPS) << size_class / STEPS) / STEPS;
}

static unsigned class_of(size_t bytes)
{
    unsigned size_class = (63 - __builtin_clzl(bytes)) * STEPS;
    while (size_of(size_class) < bytes || size_of(size_class) % ALIGNMENT != 0)
        size_class++;
    return size_class;
}

static char *aligned(char *address, size_t alignment)
{
    return address + (-(uintptr_t)address & (alignment - 1));
}

static void reserve(void)
{
    for (size_t bytes = MOST_BYTES; heap.start == NULL && bytes > HUGE_PAGE; bytes /= 2) {
        char *start = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start != MAP_FAILED) {
            heap.start = heap.used = heap.usable = aligned(start, HUGE_PAGE);
            heap.end = start + bytes - GROWTH;
        }
    }
}

static char *new_block(size_t bytes)
{
    reserve();
    char *block = aligned(heap.used, bytes >= LARGE_BYTES ? GROWTH : ALIGNMENT);
    if (block >= heap.end || bytes > (size_t)(heap.end - block))
        return NULL;
    if (block + bytes > heap.usable) {
        const size_t more = (size_t)(aligned(block + bytes, GROWTH) - heap.usable);
        if (mprotect(heap.usable, more, PROT_READ | PROT_WRITE) != 0)
            return NULL;
        rl_follow_pages(heap.usable, more, false);
        heap.usable += more;
    }
    heap.used = block + bytes;
    return block;
}

static void lock(void)
{
    while (atomic_flag_test_and_set(&heap.is_busy))
        continue;
}

void *rl_heap_allocate(size_t bytes, size_t alignment, bool is_zeroed)
{
    if (bytes > MOST_BYTES / 2 || alignment > MOST_BYTES / 2) {
        errno = ENOMEM;
        return NULL;
    }
    alignment = alignment > ALIGNMENT ? alignment : ALIGNMENT;
    const unsigned size_class = class_of(alignment + (bytes > 0 ? bytes : 1));
    lock();
    char *block = heap.free[size_class];
    const bool is_used = block != NULL;
    if (is_used)
        heap.free[size_class] = *(void **)block;
    else
        block = new_block(size_of(size_class));
    atomic_flag_clear(&heap.is_busy);
    if (block == NULL) {
        errno = ENOMEM;
        return NULL;
    }
    char *own = aligned(block + sizeof(struct header), alignment);
    ((struct header *)own)[-1] = (struct header){bytes, size_class, (uint64_t)(own - block)};
    /* The system clears a large block's pages as they are touched. */
    if (is_zeroed && size_of(size_class) < LARGE_BYTES) {
        memset(own, 0, bytes);
        if (rl_own_counter != NULL)
            rl_own_tally.ticks +=
                rl_cache_sweep(&rl_own_counter->cache, own, bytes, RL_SWEEP_OVERWRITE);
    }
    return own;
}

static struct header *header_of(void *block)
{
    const bool is_ours = (char *)block >= heap.start && (char *)block < heap.used;
    return is_ours ? (struct header *)block - 1 : NULL;
}

static void release(struct header *header)
{
    const struct header was = *header;
    char *block = (char *)(header + 1) - was.offset;
    if (was.offset < sizeof was || was.size_class >= CLASSES || block < heap.start) {
        static const char message[] = "free(): double free or invalid pointer\n";
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        abort();
    }
    const size_t bytes = size_of(was.size_class);
    header->offset = 0;
    if (bytes >= LARGE_BYTES)
        madvise(block, bytes, MADV_DONTNEED);
    if (bytes >= LARGE_BYTES && rl_modelled_self.actor != NULL) {
        rl_forget_pages(block, bytes, false);
        rl_follow_pages(block, bytes, false);
        rl_clear_filters();
    }
    lock();
    *(void **)block = heap.free[was.size_class];
    heap.free[was.size_class] = block;
    atomic_flag_clear(&heap.is_busy);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

/* libc and libstdc++ free and enlarge the program's blocks too, so these are everybody's. */
void free(void *block)
{
    static __thread bool is_looking RL_QUICK_THREAD_LOCAL;
    static void (*_Atomic next)(void *);
    if (header_of(block) != NULL) {
        release(header_of(block));
        return;
    }
    /* The search may itself free an old message of the loader's, which is then lost. */
    if (next == NULL && !is_looking) {
        is_looking = true;
        next = dlsym(RTLD_NEXT, "free");
    }
    if (next != NULL)
        next(block);
}

void *realloc(void *block, size_t bytes)
{
    struct header *header = header_of(block);
    if (header == NULL)
        return RL_NEXT(realloc)(block, bytes);
    if (bytes > 0 && bytes <= size_of(header->size_class) - header->offset) {
        header->bytes = bytes;
        return block;
    }
    void *larger = bytes > 0 ? rl_counted_realloc(NULL, bytes) : NULL;
    if (larger == NULL && bytes > 0)
        return NULL;
    if (larger != NULL)
        memcpy(larger, block, header->bytes);
    if (larger != NULL && rl_own_counter != NULL)
        rl_serve_call(RL_CALL_COPY,
                      (const uint64_t[]){(uintptr_t)larger, (uintptr_t)block, header->bytes}, 3,
                      NULL);
    release(header);
    return larger;
}

size_t malloc_usable_size(void *block)
{
    return header_of(block) != NULL ? header_of(block)->bytes : RL_NEXT(malloc_usable_size)(block);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
