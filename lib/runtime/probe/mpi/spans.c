/* The bytes that a datatype covers. Leaving some out can hide a mistake, but never invent one. */
#include "probe/core/handles.h"
#include "probe/mpi/types.h"

#include <stdlib.h>

struct rl_recipe rl_recipe_of(MPI_Datatype type)
{
    struct rl_recipe recipe = {0};
    int integers, addresses;
    PMPI_Type_get_envelope(type, &integers, &addresses, &recipe.type_count, &recipe.combiner);
    if (recipe.combiner == MPI_COMBINER_NAMED)
        return recipe;
    recipe.integers = rl_probe_memory((size_t)integers * sizeof(int));
    recipe.addresses = rl_probe_memory((size_t)addresses * sizeof(MPI_Aint));
    recipe.types = rl_probe_memory((size_t)recipe.type_count * sizeof(MPI_Datatype));
    PMPI_Type_get_contents(type, integers, addresses, recipe.type_count, recipe.integers,
                           recipe.addresses, recipe.types);
    for (int i = 0; i < recipe.type_count; i++)
        rl_made(recipe.types[i]);
    return recipe;
}

void rl_recipe_free(struct rl_recipe *recipe)
{
    for (int i = 0; recipe->types != NULL && i < recipe->type_count; i++)
        if (rl_is_derived(recipe->types[i]))
            PMPI_Type_free(&recipe->types[i]);
    free(recipe->integers);
    free(recipe->addresses);
    free(recipe->types);
}

MPI_Datatype rl_keep_type(MPI_Datatype type)
{
    if (rl_is_derived(type))
        PMPI_Type_dup(type, &type);
    rl_made(type);
    return type;
}

void rl_release_type(MPI_Datatype type)
{
    if (rl_is_derived(type))
        PMPI_Type_free(&type);
}

int64_t rl_stride_of(MPI_Datatype type)
{
    MPI_Count lower, extent;
    PMPI_Type_get_extent_x(type, &lower, &extent);
    return extent;
}

static struct rl_spans empty_like(const struct rl_spans *spans)
{
    return (struct rl_spans){.limit = spans->limit, .only = spans->only};
}

static bool is_full(const struct rl_spans *spans)
{
    return spans->count == (spans->limit != 0 ? spans->limit : RL_MAX_SPANS);
}

static void append(struct rl_spans *spans, int64_t start, int64_t end)
{
    if (spans->count > 0 && spans->items[spans->count - 1].end == start) {
        spans->items[spans->count - 1].end = end;
        return;
    }
    if (is_full(spans))
        return;
    if (spans->count == spans->room) {
        spans->room = spans->room > 0 ? 4 * spans->room : 1;
        spans->items = realloc(spans->items, spans->room * sizeof *spans->items);
        if (spans->items == NULL)
            abort();
    }
    spans->items[spans->count++] = (struct rl_span){start, end};
}

static void repeat(struct rl_spans *spans, const struct rl_spans *unit, int64_t base, int64_t count,
                   int64_t stride)
{
    if (count <= 0 || unit->count == 0)
        return;
    if (unit->count == 1 && unit->items->end - unit->items->start == stride) {
        append(spans, base + unit->items->start, base + unit->items->start + count * stride);
        return;
    }
    for (int64_t i = 0; i < count && !is_full(spans); i++, base += stride)
        for (size_t k = 0; k < unit->count; k++)
            append(spans, base + unit->items[k].start, base + unit->items[k].end);
}

struct block {
    int64_t offset;
    int length;
};

static struct block block_of(const struct rl_recipe *recipe, int i, int64_t stride)
{
    const int *integers = recipe->integers;
    switch (recipe->combiner) {
    case MPI_COMBINER_VECTOR:
        return (struct block){stride * i * integers[2], integers[1]};
    case MPI_COMBINER_HVECTOR:
        return (struct block){i * recipe->addresses[0], integers[1]};
    case MPI_COMBINER_INDEXED:
        return (struct block){stride * integers[1 + integers[0] + i], integers[1 + i]};
    case MPI_COMBINER_HINDEXED:
        return (struct block){recipe->addresses[i], integers[1 + i]};
    case MPI_COMBINER_INDEXED_BLOCK:
        return (struct block){stride * integers[2 + i], integers[1]};
    default:
        return (struct block){recipe->addresses[i], integers[1]};
    }
}

static void add_blocks(struct rl_spans *spans, const struct rl_recipe *recipe)
{
    struct rl_spans unit = empty_like(spans);
    rl_spans_add(&unit, 0, 1, recipe->types[0]);
    const int64_t stride = rl_stride_of(recipe->types[0]);
    for (int i = 0; i < recipe->integers[0] && !is_full(spans); i++) {
        const struct block block = block_of(recipe, i, stride);
        repeat(spans, &unit, block.offset, block.length, stride);
    }
    rl_spans_free(&unit);
}

static struct rl_spans subarray(const struct rl_recipe *recipe, const struct rl_spans *like)
{
    const int dimensions = recipe->integers[0];
    const int *sizes = recipe->integers + 1, *lengths = sizes + dimensions;
    const int *starts = lengths + dimensions, order = starts[dimensions];
    struct rl_spans inner = empty_like(like);
    rl_spans_add(&inner, 0, 1, recipe->types[0]);
    int64_t stride = rl_stride_of(recipe->types[0]);
    for (int i = 0; i < dimensions; i++) {
        const int d = order == MPI_ORDER_C ? dimensions - 1 - i : i;
        struct rl_spans outer = empty_like(like);
        repeat(&outer, &inner, starts[d] * stride, lengths[d], stride);
        rl_spans_free(&inner);
        inner = outer;
        stride *= sizes[d];
    }
    return inner;
}

/* How many elements in a row go to one process, along a dimension of a distributed array. */
static int64_t block_length(int size, int distribution, int argument, int processes)
{
    if (distribution == MPI_DISTRIBUTE_NONE)
        return size;
    if (argument != MPI_DISTRIBUTE_DFLT_DARG)
        return argument;
    return distribution == MPI_DISTRIBUTE_CYCLIC ? 1 : (size + (int64_t)processes - 1) / processes;
}

static struct rl_spans darray(const struct rl_recipe *recipe, const struct rl_spans *like)
{
    const int rank = recipe->integers[1], dimensions = recipe->integers[2];
    const int *sizes = recipe->integers + 3, *distributions = sizes + dimensions;
    const int *arguments = distributions + dimensions, *grid = arguments + dimensions;
    struct rl_spans inner = empty_like(like);
    rl_spans_add(&inner, 0, 1, recipe->types[0]);
    int64_t stride = rl_stride_of(recipe->types[0]);
    for (int i = 0; i < dimensions; i++) {
        const int d = grid[dimensions] == MPI_ORDER_C ? dimensions - 1 - i : i;
        int place = rank; /* the grid of processes is in C's order, whatever the array's is */
        for (int later = d + 1; later < dimensions; later++)
            place /= grid[later];
        const int64_t length = block_length(sizes[d], distributions[d], arguments[d], grid[d]);
        struct rl_spans outer = empty_like(like);
        for (int64_t at = place % grid[d] * length; length > 0 && at < sizes[d] && !is_full(&outer);
             at += grid[d] * length)
            repeat(&outer, &inner, at * stride, at + length < sizes[d] ? length : sizes[d] - at,
                   stride);
        rl_spans_free(&inner);
        inner = outer;
        stride *= sizes[d];
    }
    return inner;
}

static struct rl_spans one_element(MPI_Datatype type, const struct rl_spans *like)
{
    struct rl_spans spans = empty_like(like);
    struct rl_recipe recipe = rl_recipe_of(type);
    switch (recipe.combiner) {
    case MPI_COMBINER_NAMED:
        /* MPI_SHORT_INT is the only one with a gap inside. */
        if (like->only != NULL ? type == like->only : type != MPI_SHORT_INT)
            append(&spans, 0, (int64_t)rl_payload(1, type));
        break;
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
        rl_spans_add(&spans, 0, 1, recipe.types[0]);
        break;
    case MPI_COMBINER_CONTIGUOUS:
        rl_spans_add(&spans, 0, recipe.integers[0], recipe.types[0]);
        break;
    case MPI_COMBINER_STRUCT:
        for (int i = 0; i < recipe.type_count && !is_full(&spans); i++)
            rl_spans_add(&spans, recipe.addresses[i], recipe.integers[1 + i], recipe.types[i]);
        break;
    case MPI_COMBINER_SUBARRAY:
        spans = subarray(&recipe, like);
        break;
    case MPI_COMBINER_DARRAY:
        spans = darray(&recipe, like);
        break;
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
        add_blocks(&spans, &recipe);
        break;
    default:
        break;
    }
    rl_recipe_free(&recipe);
    return spans;
}

void rl_spans_add(struct rl_spans *spans, int64_t base, int64_t count, MPI_Datatype type)
{
    if (count <= 0 || rl_payload(1, type) == 0)
        return;
    if (count > spans->buffer.count)
        spans->buffer = (struct rl_buffer){base, count, type};
    struct rl_spans unit = one_element(type, spans);
    repeat(spans, &unit, base, count, rl_stride_of(type));
    rl_spans_free(&unit);
}

static int by_start(const void *left, const void *right)
{
    const struct rl_span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void rl_spans_sort(struct rl_spans *spans)
{
    if (spans->count > 1)
        qsort(spans->items, spans->count, sizeof *spans->items, by_start);
}

void rl_spans_free(struct rl_spans *spans)
{
    free(spans->items);
    *spans = (struct rl_spans){0};
}

bool rl_spans_overlap(const struct rl_spans *a, const struct rl_spans *b)
{
    if (a->count == 0 || b->count == 0 || a->items[a->count - 1].end <= b->items->start ||
        b->items[b->count - 1].end <= a->items->start)
        return false;
    for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
        if (a->items[i].end <= b->items[k].start)
            i++;
        else if (b->items[k].end <= a->items[i].start)
            k++;
        else
            return true;
    }
    return false;
}
