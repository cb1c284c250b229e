#include "probe/core/lent_buffers.h"

#include "probe/core/handles.h"
#include "probe/core/variables.h"

#include <ranklab/random.h>
#include <stdlib.h>
#include <string.h>

void rl_lend_buffer(struct rl_lent_buffer *buffer, struct rl_held_buffer held,
                    const struct rl_piece pieces[], size_t count, uint64_t unit)
{
    *buffer = (struct rl_lent_buffer){
        .held = held, .ranges = rl_probe_memory(count * sizeof(struct rl_range)), .count = count};
    for (size_t i = 0; i < count; i++) {
        buffer->ranges[i] = rl_range_of(pieces[i].base, pieces[i].count * unit);
        buffer->bytes += pieces[i].count * unit;
    }
    rl_hold_buffer(&buffer->held, buffer->ranges, count);
    if (held.stays_the_same)
        buffer->landing = rl_probe_memory(buffer->bytes);
}

static void copy(const struct rl_lent_buffer *buffer, char *whole, uint64_t bytes, bool gathers)
{
    for (size_t i = 0; i < buffer->count && bytes > 0; i++) {
        void *piece = rl_memory_at(buffer->ranges[i].start);
        const uint64_t room = buffer->ranges[i].end - buffer->ranges[i].start;
        const uint64_t share = room < bytes ? room : bytes;
        if (share > 0)
            memcpy(gathers ? whole : piece, gathers ? piece : whole, share);
        whole += share;
        bytes -= share;
    }
}

uint64_t rl_digest(const void *data, uint64_t bytes)
{
    return rl_mix(rl_fingerprint(data, bytes), bytes) | 1;
}

uint64_t rl_digest_of_buffer(const struct rl_lent_buffer *buffer, uint64_t bytes)
{
    if (buffer->ranges == NULL || bytes > buffer->bytes)
        return 0;
    if (buffer->landing != NULL)
        return rl_digest(buffer->landing, bytes);
    if (buffer->count == 1)
        return rl_digest(rl_memory_at(buffer->ranges->start), bytes);
    char *whole = rl_probe_memory(bytes);
    copy(buffer, whole, bytes, true);
    const uint64_t digest = rl_digest(whole, bytes);
    free(whole);
    return digest;
}

void rl_take_back_buffer(struct rl_lent_buffer *buffer, uint64_t filled, uint32_t site)
{
    rl_return_buffer(&buffer->held, filled, site);
    if (buffer->landing != NULL)
        copy(buffer, buffer->landing, filled, false);
    rl_forget_buffer(buffer);
}

void rl_forget_buffer(struct rl_lent_buffer *buffer)
{
    rl_drop_buffer(&buffer->held);
    free(buffer->ranges);
    free(buffer->landing);
    *buffer = (struct rl_lent_buffer){0};
}
