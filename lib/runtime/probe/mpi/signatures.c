/* Type signatures: the two ends of a transfer must name the same values, whatever their layout. */
#include "probe/mpi/types.h"

#include <inttypes.h>
#include <stdio.h>

enum family {
    RAW,
    TEXT,
    SIGNED,
    UNSIGNED,
    REAL,
    COMPLEX,
    TRUTH,
};

#define BASIC(name, family, c_type)         \
    {                                       \
        name, #name, family, sizeof(c_type) \
    }

/* Any other type, such as MPI_PACKED, matches everything. */
static const struct basic {
    MPI_Datatype type;
    const char *name;
    enum family family;
    uint32_t size;
} basics[] = {
    BASIC(MPI_INT, SIGNED, int),
    BASIC(MPI_DOUBLE, REAL, double),
    BASIC(MPI_FLOAT, REAL, float),
    BASIC(MPI_BYTE, RAW, char),
    BASIC(MPI_CHAR, TEXT, char),
    BASIC(MPI_LONG, SIGNED, long),
    BASIC(MPI_LONG_LONG, SIGNED, long long),
    BASIC(MPI_SHORT, SIGNED, short),
    BASIC(MPI_SIGNED_CHAR, SIGNED, char),
    BASIC(MPI_UNSIGNED, UNSIGNED, int),
    BASIC(MPI_UNSIGNED_LONG, UNSIGNED, long),
    BASIC(MPI_UNSIGNED_LONG_LONG, UNSIGNED, long long),
    BASIC(MPI_UNSIGNED_SHORT, UNSIGNED, short),
    BASIC(MPI_UNSIGNED_CHAR, UNSIGNED, char),
    BASIC(MPI_LONG_DOUBLE, REAL, long double),
    BASIC(MPI_INT8_T, SIGNED, int8_t),
    BASIC(MPI_INT16_T, SIGNED, int16_t),
    BASIC(MPI_INT32_T, SIGNED, int32_t),
    BASIC(MPI_INT64_T, SIGNED, int64_t),
    BASIC(MPI_UINT8_T, UNSIGNED, uint8_t),
    BASIC(MPI_UINT16_T, UNSIGNED, uint16_t),
    BASIC(MPI_UINT32_T, UNSIGNED, uint32_t),
    BASIC(MPI_UINT64_T, UNSIGNED, uint64_t),
    BASIC(MPI_AINT, SIGNED, MPI_Aint),
    BASIC(MPI_C_BOOL, TRUTH, bool),
    BASIC(MPI_C_FLOAT_COMPLEX, COMPLEX, float[2]),
    BASIC(MPI_C_DOUBLE_COMPLEX, COMPLEX, double[2]),
    BASIC(MPI_C_LONG_DOUBLE_COMPLEX, COMPLEX, long double[2]),
    BASIC(MPI_OFFSET, SIGNED, MPI_Offset),
    BASIC(MPI_COUNT, SIGNED, MPI_Count),
    BASIC(MPI_CXX_BOOL, TRUTH, bool),
    BASIC(MPI_CXX_FLOAT_COMPLEX, COMPLEX, float[2]),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, COMPLEX, double[2]),
    BASIC(MPI_CXX_LONG_DOUBLE_COMPLEX, COMPLEX, long double[2]),
    /* Fortran's, which C programs use by mistake. */
    BASIC(MPI_INTEGER, SIGNED, MPI_Fint),
    BASIC(MPI_REAL, REAL, float),
    BASIC(MPI_DOUBLE_PRECISION, REAL, double),
};

/* The types for MPI_MINLOC, and what comes before their int. */
#define PAIR(type, value)  \
    {                      \
        type, #type, value \
    }
static const struct {
    MPI_Datatype type;
    const char *name;
    MPI_Datatype value;
} pairs[] = {
    PAIR(MPI_2INT, MPI_INT),          PAIR(MPI_FLOAT_INT, MPI_FLOAT),
    PAIR(MPI_DOUBLE_INT, MPI_DOUBLE), PAIR(MPI_LONG_INT, MPI_LONG),
    PAIR(MPI_SHORT_INT, MPI_SHORT),   PAIR(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE),
};

static bool add_run(struct rl_signature *signature, uint8_t basic, uint64_t length)
{
    uint32_t at = signature->run_count;
    if (at > 0 && signature->basics[at - 1] == basic)
        length += signature->lengths[--at];
    if (at == RL_SIGNATURE_RUNS || length > UINT32_MAX)
        return false;
    signature->basics[at] = basic;
    signature->lengths[at] = (uint32_t)length;
    signature->run_count = at + 1;
    return true;
}

static uint64_t period_of(const struct rl_signature *signature)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < signature->run_count; i++)
        bytes += (uint64_t)signature->lengths[i] * basics[signature->basics[i]].size;
    return bytes;
}

static bool add_member(struct rl_signature *whole, int count, MPI_Datatype type)
{
    const struct rl_signature part = rl_signature_of(count, type);
    const uint64_t period = period_of(&part);
    if (period == 0)
        return part.bytes == 0;
    if (part.run_count == 1)
        return add_run(whole, part.basics[0], part.bytes / period);
    for (uint64_t done = 0; done < part.bytes; done += period)
        for (uint32_t i = 0; i < part.run_count; i++)
            if (!add_run(whole, part.basics[i], part.lengths[i]))
                return false;
    return true;
}

/* The sizes of Fortran's types depend on how MPI was built. */
static const struct basic *basic_of(MPI_Datatype type)
{
    for (size_t i = 0; i < sizeof basics / sizeof *basics; i++)
        if (basics[i].type == type)
            return rl_payload(1, type) == basics[i].size ? &basics[i] : NULL;
    return NULL;
}

static bool find_runs(struct rl_signature *signature, MPI_Datatype type)
{
    const struct basic *basic = basic_of(type);
    if (basic != NULL)
        return add_run(signature, (uint8_t)(basic - basics), 1);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (pairs[i].type == type)
            return add_member(signature, 1, pairs[i].value) && add_member(signature, 1, MPI_INT);
    struct rl_recipe recipe = rl_recipe_of(type);
    bool known = recipe.types != NULL && recipe.type_count > 0;
    if (recipe.combiner == MPI_COMBINER_STRUCT)
        for (int i = 0; known && i < recipe.type_count; i++)
            known = add_member(signature, recipe.integers[1 + i], recipe.types[i]);
    else if (known) /* every other constructor only repeats its one type */
        known = find_runs(signature, recipe.types[0]);
    rl_recipe_free(&recipe);
    return known;
}

struct rl_signature rl_signature_of(int count, MPI_Datatype type)
{
    struct rl_signature signature = {.bytes = rl_payload(count, type)};
    if (signature.bytes > 0 && !find_runs(&signature, type))
        signature.run_count = 0;
    if (signature.run_count == 1)
        signature.lengths[0] = 1;
    return signature;
}

static struct rl_run values_of(const struct basic *basic)
{
    static const enum rl_c_kind kinds[] = {
        [RAW] = RL_C_OPAQUE,        [TEXT] = RL_C_CHAR, [SIGNED] = RL_C_SIGNED,
        [UNSIGNED] = RL_C_UNSIGNED, [REAL] = RL_C_REAL, [COMPLEX] = RL_C_REAL,
        [TRUTH] = RL_C_BOOL};
    const uint32_t count = basic->family == COMPLEX ? 2 : 1;
    struct rl_run values = {0, count, kinds[basic->family], basic->size / count, basic->name};
    if (basic->size == 1 && (basic->family == SIGNED || basic->family == UNSIGNED))
        values.kind = RL_C_CHAR;
    return values;
}

struct rl_run rl_values_in(const struct rl_signature *signature, uint32_t run)
{
    return values_of(&basics[signature->basics[run]]);
}

size_t rl_parts_of(MPI_Datatype type, struct rl_run parts[2])
{
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        if (pairs[i].type != type)
            continue;
        parts[0] = values_of(basic_of(pairs[i].value));
        parts[1] = values_of(basic_of(MPI_INT));
        parts[0].name = parts[1].name = pairs[i].name;
        parts[1].offset = parts[0].size > sizeof(int) ? parts[0].size : sizeof(int);
        return 2;
    }
    const struct basic *basic = basic_of(type);
    parts[0] = values_of(basic != NULL ? basic : basic_of(MPI_BYTE));
    return 1;
}

const char *rl_signature_text(const struct rl_signature *signature, char text[RL_SIGNATURE_TEXT])
{
    const uint64_t period = period_of(signature);
    if (period == 0) {
        snprintf(text, RL_SIGNATURE_TEXT, "%" PRIu64 " bytes", signature->bytes);
    } else if (signature->run_count == 1) {
        snprintf(text, RL_SIGNATURE_TEXT, "%" PRIu64 " %s", signature->bytes / period,
                 basics[signature->basics[0]].name);
    } else {
        int used = snprintf(text, RL_SIGNATURE_TEXT, "%" PRIu64 " of (", signature->bytes / period);
        for (uint32_t i = 0; i < signature->run_count && used < RL_SIGNATURE_TEXT; i++)
            used += snprintf(text + used, (size_t)(RL_SIGNATURE_TEXT - used), "%u %s%s",
                             signature->lengths[i], basics[signature->basics[i]].name,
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
static enum type_match compare_basics(const struct basic *a, const struct basic *b)
{
    if (a->family == RAW || b->family == RAW)
        return a == b ? ALIKE : AS_BYTES;
    return a->family == b->family && a->size == b->size ? ALIKE : UNLIKE;
}

struct cursor {
    const struct rl_signature *signature;
    uint32_t run;
    uint64_t end; /* of that run, in bytes from the start */
};

static const struct basic *seek(struct cursor *cursor, uint64_t at)
{
    const struct rl_signature *signature = cursor->signature;
    if (signature->run_count == 1)
        *cursor = (struct cursor){signature, 0, signature->bytes};
    while (cursor->end <= at) {
        cursor->run = (cursor->run + 1) % signature->run_count;
        cursor->end +=
            (uint64_t)signature->lengths[cursor->run] * basics[signature->basics[cursor->run]].size;
    }
    return &basics[signature->basics[cursor->run]];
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
    const uint64_t end = least(least(a->bytes, b->bytes), period_of(a) + period_of(b));
    struct cursor left = {a, a->run_count - 1, 0}, right = {b, b->run_count - 1, 0};
    for (uint64_t at = 0; at < end; at = least(left.end, right.end)) {
        const enum type_match type_match = compare_basics(seek(&left, at), seek(&right, at));
        if (type_match != ALIKE)
            return type_match;
    }
    return ALIKE;
}

struct rl_report rl_between(const struct rl_end *sender, const struct rl_end *receiver,
                            const char *kind, const char *advice)
{
    const bool receives = receiver->rank == rl_own_block->setup.rank && receiver->site != 0;
    const struct rl_end *own = receives ? receiver : sender, *other = receives ? sender : receiver;
    return (struct rl_report){.kind = kind,
                              .advice = advice,
                              .site = own->site,
                              .other_site = other->site,
                              .other_process = (uint32_t)other->rank + 1,
                              .other_note = receives ? "sends it" : "receives it"};
}

void rl_require_same_types(const struct rl_end *sender, const struct rl_end *receiver)
{
    const enum type_match type_match = compare(&sender->signature, &receiver->signature);
    if (type_match == ALIKE)
        return;
    struct rl_report report =
        rl_between(sender, receiver, "type-mismatch",
                   "MPI copies the bytes and converts nothing, so both ends must name the same "
                   "types in the same order. Only the layout in memory may differ.");
    if (type_match == AS_BYTES) {
        report.severity = RL_WARNING;
        report.advice = "By the standard, MPI_BYTE matches only MPI_BYTE. This works only as long "
                        "as both machines store values alike.";
    }
    char sent[RL_SIGNATURE_TEXT], taken[RL_SIGNATURE_TEXT];
    rl_reportf(report, "rank %d sends %s, but rank %d receives it as %s", sender->rank,
               rl_signature_text(&sender->signature, sent), receiver->rank,
               rl_signature_text(&receiver->signature, taken));
}
