#include "probe/core/alignment.h"

#include "probe/core/handles.h"

#include <dlfcn.h>
#include <stdalign.h>
#include <stdbool.h>

struct allocation {
    struct rl_handle handle;
    uintptr_t start;
    size_t bytes; /* 0 once it is freed */
};

static struct rl_handles allocations;

void rl_note_library_memory(const void *owner, const void *start, size_t bytes)
{
    struct allocation *allocation = rl_handle_at(&allocations, owner, sizeof *allocation);
    allocation->start = (uintptr_t)start;
    allocation->bytes = bytes;
}

void rl_forget_library_memory(const void *owner)
{
    struct allocation *allocation = rl_handle_find(&allocations, owner);
    if (allocation != NULL)
        allocation->bytes = 0;
}

/* Whether the address is misaligned, but would not be if the memory had come from malloc. */
static bool is_misaligned_by_library(uintptr_t address, uintptr_t alignment)
{
    if (address % alignment == 0 || alignment > alignof(max_align_t))
        return false;
    RL_EACH_HANDLE (const struct allocation, allocation, &allocations)
        if (address - allocation->start < allocation->bytes)
            return (address - allocation->start) % alignment == 0;
    return false;
}

/* What the compiler tells the sanitizer of an access that fails its check. */
struct type_mismatch {
    const char *file;
    uint32_t line;
    uint32_t column;
    const void *type;
    uint8_t log_alignment;
};

/* This goes ahead of the sanitizer's own handler, which prints even what its hook forgives. */
void __ubsan_handle_type_mismatch_v1(struct type_mismatch *access, uintptr_t address);
void __ubsan_handle_type_mismatch_v1(struct type_mismatch *access, uintptr_t address)
{
    if (is_misaligned_by_library(address, (uintptr_t)1 << access->log_alignment))
        return;
    void (*report)(struct type_mismatch *, uintptr_t) = dlsym(RTLD_NEXT, __func__);
    report(access, address);
}
