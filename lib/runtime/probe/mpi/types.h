/* What a count and a datatype mean: which values, in which order, and at which addresses. */
#ifndef RL_PROBE_MPI_TYPES_H
#define RL_PROBE_MPI_TYPES_H

#include "probe/mpi/layouts.h"
#include "probe/mpi/probe.h"

#pragma GCC visibility push(hidden)

/* How a derived datatype was made. */
struct rl_recipe {
    int combiner;
    int type_count;
    int *integers;
    MPI_Aint *addresses;
    MPI_Datatype *types;
};

struct rl_recipe rl_recipe_of(MPI_Datatype type);
void rl_recipe_free(struct rl_recipe *recipe);

struct rl_signature rl_signature_of(int count, MPI_Datatype type);

/* What kind of values a signature's run has, at offset 0. */
struct rl_run rl_values_in(const struct rl_signature *signature, uint32_t run);

/* The same for a predefined type, which has two parts if it is a pair. Returns how many. */
size_t rl_parts_of(MPI_Datatype type, struct rl_run parts[2]);

/* Laid out as struct rl_range, but a datatype's own may lie below 0. */
struct __attribute__((may_alias)) rl_span {
    int64_t start;
    int64_t end;
};

/* A buffer as a call names it. */
struct rl_buffer {
    int64_t address;
    int64_t count;
    MPI_Datatype type; /* the program's own handle, so it lasts only as long as the call */
};

/* Bytes of memory. Start with zeros. Past the limit some are left out. */
struct rl_spans {
    struct rl_span *items;
    size_t count;
    size_t room;
    size_t limit;            /* 0 for RL_MAX_SPANS */
    MPI_Datatype only;       /* if set, the bytes of any other predefined type are left out */
    struct rl_buffer buffer; /* of those that were added, the one with the most elements */
};

enum {
    RL_MAX_SPANS = 4096
};

void rl_spans_add(struct rl_spans *spans, int64_t base, int64_t count, MPI_Datatype type);
void rl_spans_sort(struct rl_spans *spans);
void rl_spans_free(struct rl_spans *spans);

/* Both must be sorted. */
bool rl_spans_overlap(const struct rl_spans *a, const struct rl_spans *b);

static inline const struct rl_range *rl_ranges_of(const struct rl_spans *spans)
{
    return (const struct rl_range *)spans->items;
}

int64_t rl_stride_of(MPI_Datatype type);

#pragma GCC visibility pop

#endif
