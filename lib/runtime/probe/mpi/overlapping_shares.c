/* A collective may fill no byte twice, so the displacements must keep the shares apart. */
#include "probe/core/handles.h"
#include "probe/mpi/agreement.h"

#include <stdio.h>
#include <stdlib.h>

struct piece {
    struct rl_span span;
    int share;
};

struct pieces {
    struct piece *items;
    size_t count;
};

static void add_share(struct pieces *pieces, const struct rl_buffer_args *args, int share)
{
    struct rl_spans spans = {0};
    rl_add_shares(&spans, args, share, share + 1);
    pieces->items =
        realloc(pieces->items, (pieces->count + spans.count + 1) * sizeof(struct piece));
    if (pieces->items == NULL)
        abort();
    for (size_t i = 0; i < spans.count; i++)
        pieces->items[pieces->count++] = (struct piece){spans.items[i], share};
    rl_spans_free(&spans);
}

static int by_start(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    if (a->span.start != b->span.start)
        return a->span.start > b->span.start ? 1 : -1;
    return a->share - b->share;
}

static long long displacement_of(const struct rl_buffer_args *args, int share)
{
    return args->addresses != NULL ? args->addresses[share] : args->offsets[share];
}

static const char *advice_for(const struct rl_buffer_args *args)
{
    if (args->types != NULL)
        return "In this call a displacement counts bytes, not elements. Each share must start "
               "where the one before it ends, or later.";
    if (rl_is_derived(args->type))
        return "Displacements and counts step by the datatype's extent. If you set that with "
               "MPI_Type_create_resized, check it, and that each share starts clear of the others.";
    return "Each share must start where the one before it ends: displs[i] = displs[i - 1] + "
           "counts[i - 1]. With unequal counts, i * count is not enough.";
}

static void refuse(const struct rl_collective *collective, int first, int second)
{
    const struct rl_buffer_args *args = &collective->exchange->in;
    const char *whom = collective->exchange->topology != NULL ? "neighbours" : "ranks";
    char places[160] = "";
    if (args->counts != NULL)
        snprintf(places, sizeof places,
                 ": a count of %d at displacement %lld, and of %d at displacement %lld",
                 args->counts[first], displacement_of(args, first), args->counts[second],
                 displacement_of(args, second));
    rl_refuse(collective->site, "invalid-argument", advice_for(args),
              "in %s, the shares of %s %d and %d overlap in the receive buffer%s", collective->name,
              whom, first, second, places);
}

/* At an open edge of a grid there is no neighbour, and its share is left as it was. */
static bool has_source(const struct rl_collective *collective, int share)
{
    MPI_Comm comm = collective->exchange->topology;
    int topology = MPI_UNDEFINED, sides[2];
    if (comm != NULL)
        PMPI_Topo_test(comm, &topology);
    if (topology != MPI_CART)
        return true;
    PMPI_Cart_shift(comm, share / 2, 1, &sides[0], &sides[1]);
    return sides[share % 2] != MPI_PROC_NULL;
}

void rl_require_separate_shares(const struct rl_collective *collective, int shares)
{
    const struct rl_buffer_args *args = &collective->exchange->in;
    const bool has_places = args->offsets != NULL || args->addresses != NULL;
    const bool has_type = args->type != NULL && args->type != MPI_DATATYPE_NULL;
    /* MPI refuses a missing array, and equal shares of a predefined type lie end to end. */
    if (shares < 2 || args->buffer == MPI_IN_PLACE || (args->counts != NULL) != has_places ||
        (!has_places && (rl_payload(args->count, args->type) == 0 || !rl_is_derived(args->type))) ||
        (!has_type && args->types == NULL))
        return;
    struct pieces pieces = {0};
    for (int share = 0; share < shares; share++)
        if (has_source(collective, share))
            add_share(&pieces, args, share);
    if (pieces.count > 1)
        qsort(pieces.items, pieces.count, sizeof *pieces.items, by_start);
    for (size_t i = 1; i < pieces.count; i++) {
        const struct piece *before = &pieces.items[i - 1], *piece = &pieces.items[i];
        if (piece->span.start < before->span.end && piece->share != before->share)
            refuse(collective, before->share, piece->share);
    }
    free(pieces.items);
}
