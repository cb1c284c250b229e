#include "trace/signature.h"

#include <inttypes.h>
#include <stdio.h>

#define DESCRIBED(name, family, c_type) {#name, RL_FAMILY_##family, sizeof(c_type)},
const struct rl_basic_type rl_basic_types[] = {RL_BASIC_TYPES(DESCRIBED)};

bool rl_signature_is_valid(const struct rl_signature *signature)
{
    if (signature->run_count > RL_SIGNATURE_RUNS)
        return false;
    for (uint32_t i = 0; i < signature->run_count; i++)
        if (signature->lengths[i] == 0 ||
            signature->basics[i] >= sizeof rl_basic_types / sizeof *rl_basic_types)
            return false;
    return true;
}

uint64_t rl_signature_period(const struct rl_signature *signature)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < signature->run_count; i++)
        bytes += (uint64_t)signature->lengths[i] * rl_basic_types[signature->basics[i]].size;
    return bytes;
}

const char *rl_signature_text(const struct rl_signature *signature, char text[RL_SIGNATURE_TEXT])
{
    const uint64_t period = rl_signature_period(signature);
    if (period == 0) {
        snprintf(text, RL_SIGNATURE_TEXT, "%" PRIu64 " bytes", signature->bytes);
    } else if (signature->run_count == 1) {
        snprintf(text, RL_SIGNATURE_TEXT, "%" PRIu64 " %s", signature->bytes / period,
                 rl_basic_types[signature->basics[0]].name);
    } else {
        int used = snprintf(text, RL_SIGNATURE_TEXT, "%" PRIu64 " of (", signature->bytes / period);
        for (uint32_t i = 0; i < signature->run_count && used < RL_SIGNATURE_TEXT; i++)
            used += snprintf(text + used, (size_t)(RL_SIGNATURE_TEXT - used), "%u %s%s",
                             signature->lengths[i], rl_basic_types[signature->basics[i]].name,
                             i + 1 < signature->run_count ? ", " : ")");
    }
    return text;
}

enum type_match {
    ALIKE,
    AS_BYTES,
    UNLIKE
};

/* Two names for one representation, such as MPI_LONG and MPI_INT64_T, cannot do harm. */
static enum type_match compare_basics(const struct rl_basic_type *a, const struct rl_basic_type *b)
{
    if (a->family == RL_FAMILY_RAW || b->family == RL_FAMILY_RAW)
        return a == b ? ALIKE : AS_BYTES;
    return a->family == b->family && a->size == b->size ? ALIKE : UNLIKE;
}

struct cursor {
    const struct rl_signature *signature;
    uint32_t run;
    uint64_t end; /* of that run, in bytes from the start */
};

static const struct rl_basic_type *seek(struct cursor *cursor, uint64_t at)
{
    const struct rl_signature *signature = cursor->signature;
    if (signature->run_count == 1)
        *cursor = (struct cursor){signature, 0, signature->bytes};
    while (cursor->end <= at) {
        cursor->run = (cursor->run + 1) % signature->run_count;
        cursor->end += (uint64_t)signature->lengths[cursor->run] *
                       rl_basic_types[signature->basics[cursor->run]].size;
    }
    return &rl_basic_types[signature->basics[cursor->run]];
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Two repeating patterns that agree for their two periods together agree for ever. */
static enum type_match compare(const struct rl_signature *a, const struct rl_signature *b)
{
    if (a->run_count == 0 || b->run_count == 0)
        return ALIKE;
    const uint64_t end =
        least(least(a->bytes, b->bytes), rl_signature_period(a) + rl_signature_period(b));
    struct cursor left = {a, a->run_count - 1, 0}, right = {b, b->run_count - 1, 0};
    for (uint64_t at = 0; at < end; at = least(left.end, right.end)) {
        const enum type_match type_match = compare_basics(seek(&left, at), seek(&right, at));
        if (type_match != ALIKE)
            return type_match;
    }
    return ALIKE;
}

bool rl_types_differ(const struct rl_end *sender, const struct rl_end *receiver,
                     struct rl_type_mismatch *mismatch)
{
    const enum type_match type_match = compare(&sender->signature, &receiver->signature);
    if (type_match == ALIKE)
        return false;
    mismatch->is_harmless = type_match == AS_BYTES;
    if (mismatch->is_harmless)
        mismatch->advice = "By the standard, MPI_BYTE matches only MPI_BYTE. This works only as "
                           "long as both machines store values alike.";
    else
        mismatch->advice = "MPI copies the bytes and converts nothing, so both ends must name the "
                           "same types in the same order. Only the layout in memory may differ.";
    char sent[RL_SIGNATURE_TEXT], taken[RL_SIGNATURE_TEXT];
    snprintf(mismatch->message, sizeof mismatch->message,
             "rank %d sends %s, but rank %d receives it as %s", sender->rank,
             rl_signature_text(&sender->signature, sent), receiver->rank,
             rl_signature_text(&receiver->signature, taken));
    return true;
}
