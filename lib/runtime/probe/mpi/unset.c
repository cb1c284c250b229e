/*
 * Finds data that was never given a value, by the patterns that a checked build leaves in new
 * memory. Programs do send some such bytes that nobody reads: padding, a halo's corners, the rest
 * of a message of fixed size. So a message counts only if all of it is unset, and a receiver reads
 * it: each end reports its half, and diagnose/unset_check.c joins them. A reduction computes with
 * every element.
 */
#include "base/bundle.h"
#include "probe/core/handles.h"
#include "probe/core/variables.h"
#include "probe/mpi/buffer_use.h"
#include "trace/allocations.h"

#include <inttypes.h>
#include <stdio.h>

#define UNSET_LOCAL_WORD (RL_UNSET_BYTE * UINT32_C(0x01010101))

enum {
    /* Of 2^32 random ints one has the pattern, so a site is allowed one in 2^CHANCE_BITS. */
    CHANCE_BITS = 16,
    /* How near to a pattern an int, and a long, must be to have been counted up from it. */
    INT_DRIFT_BITS = 16,
    LONG_DRIFT_BITS = 36,
    TEXT_BYTES = 512
};

struct site {
    struct rl_handle handle;
    _Atomic uint64_t elements; /* that it has been given */
    _Atomic bool has_warned;
    _Atomic bool has_own_pattern; /* its buffer has the bytes of an unset local, and is none */
};

/* What is known of a datatype's values. */
struct values {
    uint32_t size; /* of the shortest; 0 if they are not to be judged */
    bool are_integers;
    bool has_unsigned;
};

/* The values of a buffer that are unset. */
struct tally {
    uint64_t values;
    uint64_t unset;
    uint64_t first; /* the index of the first that is */
    uintptr_t address;
    uintptr_t local; /* one with the pattern of a local, or 0 */
};

static uint32_t word_at(uintptr_t address)
{
    typedef uint32_t __attribute__((may_alias, aligned(1))) word;
    return *(const word *)rl_memory_at(address);
}

/* Its pattern, or 0. A long double has padding after its first 10 bytes. */
static uint32_t pattern_at(uintptr_t address, uint32_t size)
{
    const uint32_t word = word_at(address);
    if (word != RL_UNSET_HEAP_WORD && word != UNSET_LOCAL_WORD)
        return 0;
    return size == sizeof word || word_at(address + sizeof word) == word ? word : 0;
}

/* With `needs_all`, it stops at the first value that is set. */
static struct tally count_unset(const struct rl_spans *spans, uint32_t size, bool trusts_locals,
                                bool needs_all)
{
    struct tally tally = {0};
    for (const struct rl_span *span = spans->items; span < spans->items + spans->count; span++) {
        for (uintptr_t at = span->start; at + size <= (uintptr_t)span->end; at += size) {
            const uint32_t pattern = pattern_at(at, size);
            const bool is_unset = pattern == RL_UNSET_HEAP_WORD || (pattern != 0 && trusts_locals);
            if (!is_unset && needs_all)
                return (struct tally){0};
            if (is_unset && tally.unset++ == 0) {
                tally.first = tally.values;
                tally.address = at;
            }
            if (is_unset && pattern == UNSET_LOCAL_WORD)
                tally.local = at;
            tally.values++;
        }
    }
    return tally;
}

static int64_t integer_at(uintptr_t address, uint32_t size)
{
    const uint32_t low = word_at(address);
    if (size == sizeof low)
        return (int32_t)low;
    return (int64_t)((uint64_t)word_at(address + sizeof low) << 32 | low);
}

static bool is_near(uintptr_t address, uint32_t size, uint32_t pattern)
{
    if (size == sizeof pattern)
        return (word_at(address) - pattern) >> INT_DRIFT_BITS == 0;
    const uint64_t unset = (uint64_t)pattern << 32 | pattern;
    return ((uint64_t)integer_at(address, size) - unset) >> LONG_DRIFT_BITS == 0;
}

/* Whether all these integers lie just above one pattern, and some have moved away from both. */
static bool were_counted_up(const struct rl_span *span, uint32_t size, uint32_t pattern)
{
    bool has_moved = false;
    for (uintptr_t at = span->start; at + size <= (uintptr_t)span->end; at += size) {
        if (!is_near(at, size, pattern))
            return false;
        has_moved |= pattern_at(at, size) == 0;
    }
    return has_moved;
}

static bool is_reduction(MPI_Op op)
{
    return rl_treatment_of(op) != RL_MOVES || op == MPI_BAND || op == MPI_BOR || op == MPI_BXOR;
}

/* The message is `before`, the buffer's name, and `after`. */
static void report(const struct rl_buffer_use *use, uintptr_t address, enum rl_severity severity,
                   const char *before, const char *after)
{
    const struct rl_origin *origin = rl_origin_of(rl_memory_at(address));
    char name[RL_NAME_BYTES + 2] = "its buffer", advice[TEXT_BYTES];
    if (origin != NULL && *origin->name != '\0')
        snprintf(name, sizeof name, "`%s`", origin->name);
    snprintf(advice, sizeof advice, "%s %s",
             origin != NULL && origin->storage == RL_STORAGE_STACK
                 ? "A local variable starts with no value, and += does not give it one."
                 : "Memory from malloc, new or reserve() starts with no value; calloc gives zeros.",
             is_reduction(use->op)
                 ? "A reduction combines every element from every rank, so set even those for "
                   "which this rank has nothing: to 0, for a sum."
                 : "Check that this is the rank, and the part of the buffer, that was filled. A "
                   "message that is only a signal can have a count of 0.");
    const bool is_message = !is_reduction(use->op) && !use->held.is_one_sided && !use->is_for_file;
    rl_reportf((struct rl_report){.kind = is_message ? "unset-sent" : "unset-data",
                                  .severity = severity,
                                  .advice = advice,
                                  .site = use->held.site,
                                  .buffer = origin},
               "%s %s%s", before, name, after);
}

static void report_tally(const struct rl_buffer_use *use, const struct tally *tally, bool is_error)
{
    const enum rl_severity severity = is_error ? RL_ERROR : RL_WARNING;
    if (!is_reduction(use->op)) {
        report(use, tally->address, severity, "nothing that this call takes from", " was ever set");
        return;
    }
    char part[TEXT_BYTES];
    if (tally->unset == tally->values)
        snprintf(part, sizeof part, ", whose %s never set",
                 tally->values == 1 ? "value was" : "values were");
    else
        snprintf(part, sizeof part,
                 ", of whose %" PRIu64 " values %" PRIu64
                 " %s never set (the first at index %" PRIu64 ")",
                 tally->values, tally->unset, tally->unset == 1 ? "was" : "were", tally->first);
    report(use, tally->address, severity, "this call reduces", part);
}

/* A real number swallows what is added to its pattern. A counter that was never zeroed does not. */
static void require_zeroed_counters(const struct rl_buffer_use *use, uint32_t size)
{
    const struct rl_span *span = use->spans.items;
    const bool is_as_local = were_counted_up(span, size, UNSET_LOCAL_WORD);
    const bool is_as_heap = were_counted_up(span, size, RL_UNSET_HEAP_WORD);
    if (!is_as_local && !is_as_heap)
        return;
    const struct rl_block_of_memory block = rl_search_variables(span->start, NULL, NULL);
    if (block.storage == RL_STORAGE_HEAP ? !is_as_heap : !(is_as_local && block.starts_unset))
        return;
    char value[TEXT_BYTES];
    snprintf(value, sizeof value, ", which was added to but never set first: it holds %" PRId64,
             integer_at(span->start, size));
    report(use, span->start, RL_ERROR, "this call sums", value);
}

/* A short value could be a pattern by chance. */
static struct values values_of(MPI_Datatype type)
{
    const struct rl_signature signature = rl_signature_of(1, type);
    struct values values = {.are_integers = signature.run_count == 1};
    for (uint32_t i = 0; i < signature.run_count; i++) {
        const struct rl_run run = rl_values_in(&signature, i);
        if (run.size < sizeof(uint32_t) || (run.size > sizeof(uint64_t) && signature.run_count > 1))
            return (struct values){0};
        if (values.size == 0 || run.size < values.size)
            values.size = run.size;
        values.are_integers &= run.kind != RL_C_REAL;
        values.has_unsigned |= run.kind == RL_C_UNSIGNED;
    }
    return values;
}

/* This is all that a message usually costs. */
static bool may_be_all_unset(const struct rl_spans *spans)
{
    return spans->items->end - spans->items->start >= (int64_t)sizeof(uint32_t) &&
           spans->count < RL_MAX_SPANS && pattern_at(spans->items->start, sizeof(uint32_t)) != 0;
}

void rl_check_values_set(const struct rl_buffer_use *use)
{
    static struct rl_handles sites;
    const struct rl_spans *spans = &use->spans;
    const bool reduces = is_reduction(use->op);
    if ((use->held.is_filled && !use->is_read_first) || spans->buffer.type == NULL ||
        !rl_is_checked_build() || (!reduces && !may_be_all_unset(spans)))
        return;
    struct site *site = rl_handle_at(&sites, rl_memory_at(use->held.site), sizeof *site);
    const struct values values = values_of(spans->buffer.type);
    if (values.size == 0 || (site->has_warned && !reduces))
        return;
    /* Only a site's first call, or sooner or later a sum would come near a pattern by chance. */
    if (use->op == MPI_SUM && values.are_integers && site->elements == 0 && spans->count == 1)
        require_zeroed_counters(use, values.size);
    /* The bytes of an unset local are a likely mask, and elsewhere memset may have made them. */
    const bool may_be_mask = (values.has_unsigned && use->op != MPI_SUM) ||
                             (reduces && rl_treatment_of(use->op) == RL_MOVES);
    struct tally tally =
        count_unset(spans, values.size, !may_be_mask && !site->has_own_pattern, !reduces);
    if (tally.local != 0 && !rl_search_variables(tally.local, NULL, NULL).starts_unset) {
        site->has_own_pattern = true;
        tally = count_unset(spans, values.size, false, !reduces);
    }
    site->elements += tally.values;
    const bool is_chance =
        values.size == sizeof(uint32_t) && tally.unset <= site->elements >> CHANCE_BITS;
    /*
     * A border, or the rest of an array of fixed size, may be unused on every rank. But where each
     * rank sets only its own share, some rank's buffer starts unset and is so for the most part.
     */
    const bool is_error = reduces && tally.first == 0 && 2 * tally.unset >= tally.values;
    if (tally.unset == 0 || is_chance || (site->has_warned && !is_error))
        return;
    site->has_warned = true;
    report_tally(use, &tally, is_error);
}
