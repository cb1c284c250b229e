/* In strict mode, a buffer belongs to the library from an operation's start to its completion. */
#ifndef RL_PROBE_CORE_BUFFERS_H
#define RL_PROBE_CORE_BUFFERS_H

#include "probe/core/held_buffers.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A buffer that an operation reads. */
struct rl_watched_buffer {
    const void *address; /* NULL if none is watched */
    size_t bytes;
    uint64_t fingerprint;
    bool is_context; /* libfabric's room for notes on the operation */
};

/* Each stops the rank with a finding at `site`, the call that started the operation. */
struct rl_watched_buffer rl_watch_buffer(const void *address, size_t bytes, uint32_t site);
void rl_check_untouched(const struct rl_watched_buffer *buffer, uint32_t site);

/*
 * A buffer that an operation fills. In a program built with AddressSanitizer, using it between
 * these two is a finding at that line, so meanwhile the library must write somewhere else.
 * `data`, of which `filled` bytes are copied in, may be NULL.
 */
bool rl_can_seal(void);
void rl_seal(void *address, size_t bytes, uint32_t site);
void rl_unseal(void *address, size_t bytes, const void *data, size_t filled, uint32_t site);

/* The call that sealed the byte at `address`, or 0. */
uint32_t rl_sealer_of(const void *address);

#endif
