/*
 * AddressSanitizer moves each variable whose address is taken into one block for its function, on
 * the stack or on a "fake stack" elsewhere. gcc's debug information places these by a register that
 * may since have been used for something else. But the block starts with a description of its own.
 */
#include "probe/variables/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WEAK __attribute__((weak))
WEAK void *__asan_get_current_fake_stack(void);
WEAK void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **start, void **end);

/* What the compiler and the sanitizer agree on. The last word is only in a fake frame. */
struct header {
    uintptr_t magic;
    const char *description;
    uintptr_t function;
    uintptr_t real_stack;
};

enum {
    LIVE_FRAME = 0x41b58ab3,
    FAKE_STACK_BYTES = 32 << 20, /* at most */
    ALLOCATOR_FRAME_BYTES = 512  /* by which `real_stack` may lie beneath its function's frame */
};

static bool is_block_of(const struct header *header, const struct rl_function *function)
{
    return header->magic == LIVE_FRAME && header->function >= function->start &&
           header->function < function->end;
}

static const struct header *fake_block(void *stack, uintptr_t address, const struct rl_frame *frame,
                                       const struct rl_function *function)
{
    void *start, *end;
    if (address - (uintptr_t)stack >= FAKE_STACK_BYTES ||
        __asan_addr_is_in_fake_stack(stack, rl_memory_at(address), &start, &end) == NULL)
        return NULL;
    const struct header *header = (const struct header *)start - 1;
    const bool is_this_call = header->real_stack < frame->top &&
                              header->real_stack + ALLOCATOR_FRAME_BYTES > frame->bottom;
    return is_block_of(header, function) && is_this_call ? header : NULL;
}

/* The function keeps a fake block's start or its end, in a register or in its real frame. */
static const struct header *find(const struct rl_frame *frame, const struct rl_function *function,
                                 uintptr_t sought)
{
    void *stack = __asan_get_current_fake_stack();
    const struct header *found = stack != NULL ? fake_block(stack, sought, frame, function) : NULL;
    for (size_t i = 0; stack != NULL && found == NULL && i < 2 * (size_t)RL_REGISTERS; i++)
        found = fake_block(stack, frame->registers[i / 2] - i % 2, frame, function);
    for (uintptr_t at = frame->top; found == NULL && (at -= sizeof at) >= frame->bottom;) {
        const uintptr_t word = rl_word_at(at);
        if (word == LIVE_FRAME && is_block_of(rl_memory_at(at), function))
            return rl_memory_at(at);
        if (stack != NULL && (found = fake_block(stack, word, frame, function)) == NULL)
            found = fake_block(stack, word - 1, frame, function);
    }
    return found;
}

struct rl_guarded_block rl_guarded_block_of(const struct rl_frame *frame,
                                            const struct rl_function *function, uintptr_t sought)
{
    const struct header *header =
        __asan_get_current_fake_stack != NULL ? find(frame, function, sought) : NULL;
    return (struct rl_guarded_block){(uintptr_t)header,
                                     header != NULL ? header->description : NULL};
}

/* A description is a count, and then "OFFSET SIZE LENGTH NAME:LINE" for each variable. */
uintptr_t rl_guarded_address(const struct rl_guarded_block *block, const char *name, int line)
{
    if (block->start == 0)
        return 0;
    char wanted[2 * RL_NAME_BYTES], *at;
    snprintf(wanted, sizeof wanted, "%s:%d", name, line);
    uintptr_t address = 0;
    for (unsigned long left = strtoul(block->description, &at, 10); left > 0; left--) {
        const unsigned long offset = strtoul(at, &at, 10);
        (void)strtoul(at, &at, 10);
        const size_t length = strtoul(at, &at, 10);
        if (length == strlen(wanted) && strncmp(at + 1, wanted, length) == 0) {
            if (address != 0)
                return 0; /* a macro has declared two of them on one line */
            address = block->start + offset;
        }
        at += 1 + length;
    }
    return address;
}
