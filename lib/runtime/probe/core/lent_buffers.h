/*
 * A held buffer as UCP and libfabric name one: a list of pieces. One that `stays_the_same` is
 * filled through a copy, so that even in a program with no hooks its data comes at the last moment.
 */
#ifndef RL_PROBE_CORE_LENT_BUFFERS_H
#define RL_PROBE_CORE_LENT_BUFFERS_H

#include "probe/core/held_buffers.h"

/* Laid out as struct iovec, struct fi_ioc and ucp_dt_iov_t. */
struct __attribute__((may_alias)) rl_piece {
    const void *base;
    size_t count;
};

/* All zeros when it is not lent, and then each function below leaves it alone. */
struct rl_lent_buffer {
    struct rl_held_buffer held;
    struct rl_range *ranges;
    size_t count;
    uint64_t bytes;
    char *landing; /* what the library is to fill, or NULL for the pieces themselves */
};

/* The pieces count elements of `unit` bytes. */
void rl_lend_buffer(struct rl_lent_buffer *buffer, struct rl_held_buffer held,
                    const struct rl_piece pieces[], size_t count, uint64_t unit);

/* For rl_note_content: of the first so many bytes, however they are split. 0 if it is not lent. */
uint64_t rl_digest_of_buffer(const struct rl_lent_buffer *buffer, uint64_t bytes);
uint64_t rl_digest(const void *data, uint64_t bytes);

/* rl_return_buffer, after which the data lands. */
void rl_take_back_buffer(struct rl_lent_buffer *buffer, uint64_t filled, uint32_t site);

/* rl_drop_buffer. The library must be done with the landing, unless the caller has taken that. */
void rl_forget_buffer(struct rl_lent_buffer *buffer);

#endif
