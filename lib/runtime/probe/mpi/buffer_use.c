#include "probe/mpi/buffer_use.h"

#include "probe/core/buffers.h"
#include "probe/core/variables.h"

#include <pthread.h>
#include <ranklab/random.h>
#include <stdio.h>

__attribute__((weak)) const char *__asan_locate_address(void *address, char *name, size_t name_size,
                                                        void **region, size_t *region_size);

enum {
    MAX_USES = 2048, /* each new one is compared with all of them */
    NULL_PAGE = 4096
};

static struct rl_buffer_use *latest;
static size_t use_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char UNTIL_COMPLETE[] =
    "Until an operation is complete, MPI may use its buffer at any moment. Wait for it first, or "
    "give each operation a buffer of its own. Small messages are often copied at once, which "
    "hides this until the data grows.";

/* The first byte that AddressSanitizer knows not to be the program's, or NULL. */
static const char *first_missing(const struct rl_spans *spans)
{
    for (size_t i = 0; i < spans->count; i++) {
        const struct rl_span *span = &spans->items[i];
        const char *bad = rl_first_forbidden(rl_memory_at(span->start), span->end - span->start);
        if (bad != NULL && rl_sealer_of(bad) == 0)
            return bad;
    }
    return NULL;
}

static void require_whole(const struct rl_buffer_use *use)
{
    const char *bad = first_missing(&use->spans), *start = rl_memory_at(use->spans.items->start);
    if (bad == NULL)
        return;
    if (bad == start)
        rl_refuse_buffer(
            use->site, start, "memory", "Check the pointer, and any offset that is added to it.",
            "this call's buffer was freed, is out of scope, or starts outside its array");
    char variable[64] = "", buffer[80] = "its buffer";
    void *region;
    size_t region_size;
    __asan_locate_address((void *)start, variable, sizeof variable, &region, &region_size);
    if (variable[0] != '\0')
        snprintf(buffer, sizeof buffer, "`%s`", variable);
    rl_refuse_buffer(
        use->site, start, "memory",
        "A count is of elements, not bytes, and the buffer must hold them all even if a "
        "shorter message comes. Check the datatype too. If the buffer is named by a "
        "pointer, pass the pointer itself, with no &.",
        "this call needs %td bytes, which goes past the end of %s after %td",
        (const char *)rl_memory_at(use->spans.items[use->spans.count - 1].end) - start, buffer,
        bad - start);
}

/* BLACS posts the receive for a reply before it sends the question from the same buffer. */
static bool may_share(const struct rl_buffer_use *use, const struct rl_buffer_use *earlier)
{
    const bool may_be_reply = use->partner > 0 && (earlier->partner == use->partner ||
                                                   earlier->partner == RL_PEER_ANY + 1);
    return !use->is_filled && may_be_reply;
}

static uint64_t fingerprint(const struct rl_spans *spans)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < spans->count; i++)
        sum = rl_mix(sum, rl_fingerprint(rl_memory_at(spans->items[i].start),
                                         spans->items[i].end - spans->items[i].start));
    return sum;
}

bool rl_buffer_use_can_seal(const struct rl_buffer_use *use)
{
    return rl_can_seal() && use->is_filled && use->link != NULL && use->spans.count == 1;
}

void rl_buffer_use_seal(struct rl_buffer_use *use)
{
    const struct rl_span *span = use->spans.items;
    rl_seal(rl_memory_at(span->start), span->end - span->start, use->site);
    use->is_sealed = true;
    /* gcc does not instrument a static variable's access at a constant index. */
    use->fingerprint = fingerprint(&use->spans);
}

void rl_buffer_use_unseal(struct rl_buffer_use *use)
{
    const struct rl_span *span = use->spans.items;
    if (use->is_sealed)
        rl_unseal(rl_memory_at(span->start), span->end - span->start, NULL, 0, use->site);
    use->is_sealed = false;
}

static void require_free(const struct rl_buffer_use *use)
{
    pthread_mutex_lock(&lock);
    for (struct rl_buffer_use *other = latest; other != NULL; other = other->next) {
        if ((!use->is_filled && !other->is_filled) || !rl_spans_overlap(&use->spans, &other->spans))
            continue;
        rl_buffer_use_unseal(other);
        if (!may_share(use, other))
            rl_reportf(
                (struct rl_report){.kind = "buffer-in-use",
                                   .advice = UNTIL_COMPLETE,
                                   .site = use->site,
                                   .other_site = other->site,
                                   .other_note = "started that one",
                                   .buffer = rl_origin_of(rl_memory_at(use->spans.items->start))},
                "this call %s memory that an earlier operation is still %s",
                use->is_filled ? "receives into" : "sends from",
                other->is_filled ? "receiving into" : "sending from");
    }
    pthread_mutex_unlock(&lock);
}

static void require_each_byte_once(const struct rl_buffer_use *use)
{
    const struct rl_span *spans = use->spans.items;
    for (size_t i = 1; i < use->spans.count; i++)
        if (spans[i].start < spans[i - 1].end)
            rl_refuse(use->site, "invalid-argument",
                      "Only a datatype that is sent may name a byte twice. Check that no block is "
                      "longer than the stride, that no two displacements are the same, and any "
                      "extent that you set with MPI_Type_create_resized.",
                      "the datatype overlaps itself, so this call would fill byte %lld of its "
                      "buffer twice",
                      (long long)(spans[i].start - spans->start));
}

void rl_buffer_use_check(struct rl_buffer_use *use)
{
    rl_spans_sort(&use->spans);
    if (use->spans.count == 0)
        return;
    if (use->spans.items->start == (intptr_t)MPI_IN_PLACE)
        rl_refuse(use->site, "invalid-argument", "Pass the buffer itself.",
                  "MPI_IN_PLACE is only for collectives");
    if (use->spans.items->start < NULL_PAGE)
        rl_refuse(use->site, "invalid-argument", "Allocate it on every rank that uses it.",
                  "the buffer to %s is NULL", use->is_filled ? "receive into" : "send from");
    rl_check_buffer_type(use); /* first, since a wrong type is why many a buffer seems too small */
    if (use->is_filled)
        require_each_byte_once(use);
    require_whole(use);
    require_free(use);
    rl_check_values_set(use);
}

void rl_buffer_use_outlive_type(struct rl_buffer_use *use)
{
    rl_check_buffer_type(use);
    if (use->spans.buffer.type != NULL && rl_is_derived(use->spans.buffer.type))
        use->spans.buffer.type = NULL;
}

void rl_buffer_use_begin(struct rl_buffer_use *use)
{
    rl_buffer_use_check(use);
    if (use->spans.count == 0 || rl_mpi_is_bypassed)
        return;
    if (!use->is_filled)
        use->fingerprint = fingerprint(&use->spans);
    pthread_mutex_lock(&lock);
    if (use_count < MAX_USES) {
        use_count++;
        use->next = latest;
        if (latest != NULL)
            latest->link = &use->next;
        use->link = &latest;
        latest = use;
    }
    pthread_mutex_unlock(&lock);
}

static bool unlist(struct rl_buffer_use *use)
{
    pthread_mutex_lock(&lock);
    const bool was_listed = use->link != NULL;
    rl_buffer_use_unseal(use);
    if (was_listed) {
        use_count--;
        *use->link = use->next;
        if (use->next != NULL)
            use->next->link = use->link;
        use->link = NULL;
    }
    pthread_mutex_unlock(&lock);
    return was_listed;
}

void rl_buffer_use_drop(struct rl_buffer_use *use)
{
    unlist(use);
}

void rl_buffer_use_end(struct rl_buffer_use *use)
{
    const bool must_be_same = !use->is_filled || use->is_sealed;
    if (!unlist(use))
        return;
    const char *fate = NULL;
    if (first_missing(&use->spans) != NULL)
        fate = "freed, or goes out of scope,";
    else if (must_be_same && fingerprint(&use->spans) != use->fingerprint)
        fate = "changed";
    if (fate != NULL)
        rl_reportf(
            (struct rl_report){.kind = "buffer-in-use",
                               .advice = UNTIL_COMPLETE,
                               .site = use->site,
                               .other_site = rl_current_call()->site,
                               .other_note = "completes it only here",
                               .buffer = rl_origin_of(rl_memory_at(use->spans.items->start))},
            "this call's buffer is %s before the operation is complete", fate);
}
