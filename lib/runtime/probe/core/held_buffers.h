/* In strict mode, a buffer is a library's from an operation's start to its completion. */
#ifndef RL_PROBE_CORE_HELD_BUFFERS_H
#define RL_PROBE_CORE_HELD_BUFFERS_H

#include "probe/core/watcher.h"

/* Each function stops the rank with a finding if the buffer is misused. */
struct rl_held_buffer {
    uint32_t site; /* of the call that gives it to the library */
    bool is_filled;
    bool is_one_sided;    /* no other rank's call decides when it is filled */
    bool stays_the_same;  /* it is filled, but the library does not have it until the end */
    bool is_noted_apart;  /* its operation's start is on record already: see rl_note_read */
    bool may_leave_scope; /* if it keeps its bytes, that is only a warning */
    int partner;          /* the peer of a receive or of a blocking send, plus 1; else 0 */
    const char *noun;     /* NULL for "buffer" */
    /* The rest starts as zeros. */
    struct rl_held_piece *pieces;
    size_t piece_count;
    uint64_t fingerprint;
};

/* The memory must exist, and be in no operation's way. Enough for a blocking call. */
void rl_check_buffer(const struct rl_held_buffer *buffer, const struct rl_range ranges[],
                     size_t count);

/* The same, and then it is watched until it is returned or dropped. It must not move meanwhile. */
void rl_hold_buffer(struct rl_held_buffer *buffer, const struct rl_range ranges[], size_t count);

/*
 * The call at `site` completes the operation, which has filled so many bytes. For a one-sided
 * operation, call it before that completion is recorded. For a receive, call it afterwards: the
 * data has come only after its send.
 */
void rl_return_buffer(struct rl_held_buffer *buffer, uint64_t filled, uint32_t site);

/* The probe will not learn when the operation is complete. Like the last, it may come twice. */
void rl_drop_buffer(struct rl_held_buffer *buffer);

/* A send's read must be on record before its start, which tells the receiver that it is over. */
void rl_note_read(uint32_t site, const struct rl_range ranges[], size_t count);

/* What rl_return_buffer does for a blocking call's buffer, which was never held. */
void rl_note_filled(uint32_t site, const struct rl_range ranges[], size_t count, uint64_t filled);

/* The call whose operation is still filling the byte at `address`, or 0. */
uint32_t rl_filler_of(const void *address);

/* The first of these bytes that AddressSanitizer, if it is there, would not let be used; or NULL.
 */
const void *rl_first_forbidden(const void *address, size_t bytes);
uint64_t rl_fingerprint(const void *address, size_t count);

static inline struct rl_range rl_range_of(const void *address, uint64_t bytes)
{
    return (struct rl_range){(uintptr_t)address, (uintptr_t)address + bytes};
}

#endif
