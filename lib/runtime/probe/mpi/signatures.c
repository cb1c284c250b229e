/* From a count and a datatype to their signature. */
#include "probe/mpi/types.h"

#define HANDLE(name, family, c_type) name,
static const MPI_Datatype handles[] = {RL_BASIC_TYPES(HANDLE)};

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

static bool add_member(struct rl_signature *whole, int count, MPI_Datatype type)
{
    const struct rl_signature part = rl_signature_of(count, type);
    const uint64_t period = rl_signature_period(&part);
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
static const struct rl_basic_type *basic_of(MPI_Datatype type)
{
    for (size_t i = 0; i < sizeof handles / sizeof(MPI_Datatype); i++)
        if (handles[i] == type)
            return rl_payload(1, type) == rl_basic_types[i].size ? &rl_basic_types[i] : NULL;
    return NULL;
}

static bool find_runs(struct rl_signature *signature, MPI_Datatype type)
{
    const struct rl_basic_type *basic = basic_of(type);
    if (basic != NULL)
        return add_run(signature, (uint8_t)(basic - rl_basic_types), 1);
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

static struct rl_run values_of(const struct rl_basic_type *basic)
{
    static const enum rl_c_kind kinds[] = {
        [RL_FAMILY_RAW] = RL_C_OPAQUE,    [RL_FAMILY_TEXT] = RL_C_CHAR,
        [RL_FAMILY_SIGNED] = RL_C_SIGNED, [RL_FAMILY_UNSIGNED] = RL_C_UNSIGNED,
        [RL_FAMILY_REAL] = RL_C_REAL,     [RL_FAMILY_COMPLEX] = RL_C_REAL,
        [RL_FAMILY_TRUTH] = RL_C_BOOL};
    const uint32_t count = basic->family == RL_FAMILY_COMPLEX ? 2 : 1;
    struct rl_run values = {0, count, kinds[basic->family], basic->size / count, basic->name};
    if (basic->size == 1 &&
        (basic->family == RL_FAMILY_SIGNED || basic->family == RL_FAMILY_UNSIGNED))
        values.kind = RL_C_CHAR;
    return values;
}

struct rl_run rl_values_in(const struct rl_signature *signature, uint32_t run)
{
    return values_of(&rl_basic_types[signature->basics[run]]);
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
    const struct rl_basic_type *basic = basic_of(type);
    parts[0] = values_of(basic != NULL ? basic : basic_of(MPI_BYTE));
    return 1;
}
