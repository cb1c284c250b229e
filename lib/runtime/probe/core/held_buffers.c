#include "probe/core/held_buffers.h"

#include "probe/core/findings.h"
#include "probe/core/handles.h"
#include "probe/core/variables.h"

#include <ranklab/random.h>
#include <stdio.h>
#include <stdlib.h>

/* AddressSanitizer's own interface; weak, because most programs are built without it. */
#define WEAK __attribute__((weak))
WEAK void *__asan_region_is_poisoned(void *address, size_t size);
WEAK void __asan_get_shadow_mapping(size_t *scale, size_t *offset);
WEAK const char *__asan_locate_address(void *address, char *name, size_t name_size, void **region,
                                       size_t *region_size);

enum {
    NULL_PAGE_BYTES = 4096
};

struct rl_held_piece {
    struct rl_watchpoint point;
    const struct rl_held_buffer *buffer;
};

static const char UNTIL_COMPLETE[] =
    "Until an operation is complete, the library may use its buffer at any moment. Wait for it "
    "first, or give each operation a buffer of its own. Small transfers often complete at once, "
    "which hides this until the data grows.";

const void *rl_first_forbidden(const void *address, size_t bytes)
{
    return __asan_region_is_poisoned != NULL ? __asan_region_is_poisoned((void *)address, bytes)
                                             : NULL;
}

uint64_t rl_fingerprint(const void *address, size_t count)
{
    const unsigned char *bytes = address;
    typedef uint64_t __attribute__((may_alias, aligned(1))) word;
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t sum = 0;
    size_t at = 0;
    for (; count - at >= sizeof(word); at += sizeof(word))
        sum = ((sum << 29 | sum >> 35) ^ *(const word *)(bytes + at)) * odd;
    for (; at < count; at++)
        sum = ((sum << 29 | sum >> 35) ^ bytes[at]) * odd;
    return sum;
}

static const char *noun_of(const struct rl_held_buffer *buffer)
{
    return buffer->noun != NULL ? buffer->noun : "buffer";
}

/* BLACS posts the receive for a reply before it sends the question from the same buffer. */
static bool may_share(const struct rl_touch *touch, const struct rl_held_buffer *held)
{
    return !(touch->flags & RL_ACCESS_WRITES) && touch->partner > 0 &&
           (held->partner == touch->partner || held->partner == RL_PEER_ANY + 1);
}

static void on_touch(struct rl_watchpoint *point, const struct rl_touch *touch)
{
    const struct rl_held_buffer *held = ((const struct rl_held_piece *)point)->buffer;
    if (touch->is_only_use || may_share(touch, held))
        return;
    const bool writes = touch->flags & RL_ACCESS_WRITES;
    struct rl_report report = {.kind = "buffer-in-use",
                               .advice = UNTIL_COMPLETE,
                               .site = rl_site_of_touch(touch),
                               .other_site = held->site,
                               .other_note = "started that one",
                               .buffer = rl_origin_of(rl_memory_at(point->interval.range.start))};
    if ((touch->flags & RL_ACCESS_BY_CALL) && held->noun == NULL)
        rl_reportf(report, "this call %s memory that an earlier operation is still %s",
                   writes ? "receives into" : "sends from",
                   held->is_filled ? "receiving into" : "sending from");
    if (held->is_filled && held->noun == NULL) {
        report.other_note = "starts to fill it";
        report.advice = "The data is there only once the operation is complete, so wait for that "
                        "before you use the buffer or return. Shared memory often delivers at "
                        "once, and a network does not.";
        rl_reportf(report, "the program %s a buffer that is still being filled",
                   writes ? "writes to" : "looks at");
    }
    report.other_note = "starts the operation";
    rl_reportf(report, "a %s is %s before its operation is complete", noun_of(held),
               writes ? "changed" : "used");
}

uint32_t rl_filler_of(const void *address)
{
    const struct rl_watchpoint *point = rl_find_watchpoint(rl_range_of(address, 1), on_touch);
    return point != NULL ? ((const struct rl_held_piece *)point)->buffer->site : 0;
}

static const char *first_missing(struct rl_range range)
{
    return rl_first_forbidden(rl_memory_at(range.start), range.end - range.start);
}

__attribute__((noreturn)) static void refuse_short(uint32_t site, const char *start,
                                                   const char *end, const char *missing)
{
    if (missing == start)
        rl_refuse_buffer(
            site, start, "memory", "Check the pointer, and any offset that is added to it.",
            "this call's buffer was freed, is out of scope, or starts outside its array");
    char variable[64] = "", buffer[80] = "its buffer";
    void *region;
    size_t region_size;
    __asan_locate_address((void *)start, variable, sizeof variable, &region, &region_size);
    if (variable[0] != '\0')
        snprintf(buffer, sizeof buffer, "`%s`", variable);
    rl_refuse_buffer(site, start, "memory",
                     "MPI counts elements, not bytes; UCP and libfabric count bytes. The buffer "
                     "must hold them all, even if a shorter message comes. Check the datatype too. "
                     "If the buffer is named by a pointer, pass the pointer itself, with no &.",
                     "this call needs %td bytes, which goes past the end of %s after %td",
                     end - start, buffer, missing - start);
}

static struct rl_touch touch_by(uint32_t site, struct rl_range range, bool writes)
{
    return (struct rl_touch){
        .range = range, .flags = RL_ACCESS_BY_CALL | (writes ? RL_ACCESS_WRITES : 0), .site = site};
}

void rl_check_buffer(const struct rl_held_buffer *buffer, const struct rl_range ranges[],
                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (ranges[i].start == ranges[i].end)
            continue;
        if (ranges[i].start < NULL_PAGE_BYTES)
            rl_refuse(buffer->site, "invalid-argument", "Allocate it on every rank that uses it.",
                      "the buffer to %s is NULL", buffer->is_filled ? "receive into" : "send from");
        const char *missing = first_missing(ranges[i]);
        if (missing != NULL)
            refuse_short(buffer->site, rl_memory_at(ranges->start),
                         rl_memory_at(ranges[count - 1].end), missing);
    }
    for (size_t i = 0; i < count; i++) {
        struct rl_touch touch = touch_by(buffer->site, ranges[i], buffer->is_filled);
        touch.partner = buffer->partner;
        touch.is_only_claim =
            !buffer->is_one_sided && (buffer->is_filled || buffer->is_noted_apart);
        rl_touch(&touch);
    }
}

static bool must_not_change(const struct rl_held_buffer *buffer)
{
    return !buffer->is_filled || buffer->stays_the_same;
}

static uint64_t fingerprint_of(const struct rl_held_buffer *buffer)
{
    uint64_t sum = 0;
    for (size_t i = 0; must_not_change(buffer) && i < buffer->piece_count; i++) {
        const struct rl_range range = buffer->pieces[i].point.interval.range;
        sum = rl_mix(sum, rl_fingerprint(rl_memory_at(range.start), range.end - range.start));
    }
    return sum;
}

void rl_hold_buffer(struct rl_held_buffer *buffer, const struct rl_range ranges[], size_t count)
{
    rl_check_buffer(buffer, ranges, count);
    buffer->pieces = count > 0 ? rl_probe_memory(count * sizeof *buffer->pieces) : NULL;
    buffer->piece_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (ranges[i].start == ranges[i].end)
            continue;
        struct rl_held_piece *piece = &buffer->pieces[buffer->piece_count++];
        piece->point = (struct rl_watchpoint){
            {.range = ranges[i]}, buffer->is_filled ? RL_WATCHES_ALL : RL_WATCHES_WRITES, on_touch};
        piece->buffer = buffer;
        rl_add_watchpoint(&piece->point);
    }
    buffer->fingerprint = fingerprint_of(buffer);
}

static void stop_watching(const struct rl_held_buffer *buffer)
{
    for (size_t i = 0; i < buffer->piece_count; i++)
        rl_remove_watchpoint(&buffer->pieces[i].point);
}

static void forget_pieces(struct rl_held_buffer *buffer)
{
    free(buffer->pieces);
    buffer->pieces = NULL;
    buffer->piece_count = 0;
}

void rl_drop_buffer(struct rl_held_buffer *buffer)
{
    stop_watching(buffer);
    forget_pieces(buffer);
}

/* Its block has ended, but not its function. */
static bool is_out_of_scope(const char *missing)
{
    enum {
        AFTER_SCOPE = 0xf8
    };
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    return *(const uint8_t *)rl_memory_at(((uintptr_t)missing >> scale) + offset) == AFTER_SCOPE;
}

/* No hook shows a free, a return, or a store by code that ranklab did not compile. */
static void require_left_alone(const struct rl_held_buffer *buffer, uint32_t site)
{
    const char *missing = NULL;
    for (size_t i = 0; missing == NULL && i < buffer->piece_count; i++)
        missing = first_missing(buffer->pieces[i].point.interval.range);
    const bool is_harmless = missing != NULL && buffer->may_leave_scope &&
                             is_out_of_scope(missing) &&
                             fingerprint_of(buffer) == buffer->fingerprint;
    const char *fate = missing != NULL ? "freed, or goes out of scope," : "changed";
    if (missing != NULL || fingerprint_of(buffer) != buffer->fingerprint)
        rl_reportf((struct rl_report){.kind = "buffer-in-use",
                                      .severity = is_harmless ? RL_WARNING : RL_ERROR,
                                      .advice = UNTIL_COMPLETE,
                                      .site = buffer->site,
                                      .other_site = site,
                                      .other_note = "completes it only here",
                                      .buffer = rl_origin_of(rl_memory_at(
                                          buffer->pieces->point.interval.range.start))},
                   "this call's %s is %s before the operation is complete", noun_of(buffer), fate);
}

static void note_use(uint32_t site, struct rl_range range, bool writes, uint64_t *bytes)
{
    if (range.end - range.start > *bytes)
        range.end = range.start + *bytes;
    *bytes -= range.end - range.start;
    struct rl_touch touch = touch_by(site, range, writes);
    touch.is_only_use = true;
    rl_touch(&touch);
}

void rl_return_buffer(struct rl_held_buffer *buffer, uint64_t filled, uint32_t site)
{
    if (buffer->piece_count > 0)
        require_left_alone(buffer, site);
    stop_watching(buffer);
    uint64_t used = buffer->is_one_sided ? UINT64_MAX : 0;
    if (buffer->is_filled)
        used = filled;
    for (size_t i = 0; i < buffer->piece_count; i++)
        note_use(buffer->site, buffer->pieces[i].point.interval.range, buffer->is_filled, &used);
    forget_pieces(buffer);
}

void rl_note_read(uint32_t site, const struct rl_range ranges[], size_t count)
{
    uint64_t all = UINT64_MAX;
    for (size_t i = 0; rl_is_one_sided && i < count; i++)
        note_use(site, ranges[i], false, &all);
}

void rl_note_filled(uint32_t site, const struct rl_range ranges[], size_t count, uint64_t filled)
{
    for (size_t i = 0; i < count; i++)
        note_use(site, ranges[i], true, &filled);
}
