/*
 * A real library packs data that has gaps, piece by piece, before it can go. That is the caller's
 * own work, so a column of a matrix costs more than a row, as it does when it is packed by hand.
 */
#include "machine/mpi/layer.h"

#include <stdlib.h>

enum {
    LINE_BYTES = 64,
    CYCLES_FOR_A_PIECE = 8
};

static bool is_dense(MPI_Datatype type, bool when_repeated)
{
    MPI_Count size, lower, extent, true_extent;
    PMPI_Type_size_x(type, &size);
    PMPI_Type_get_extent_x(type, &lower, &extent);
    PMPI_Type_get_true_extent_x(type, &lower, &true_extent);
    return size == true_extent && (!when_repeated || size == extent);
}

/* The rows of a subarray, whose numbers are its dimensions, sizes, subsizes, starts and order. */
static uint64_t rows_of(const int numbers[])
{
    const int dimensions = numbers[0];
    const int fastest = numbers[3 * dimensions + 1] == MPI_ORDER_C ? dimensions - 1 : 0;
    uint64_t rows = 1;
    for (int i = 0; i < dimensions; i++)
        rows *= i != fastest ? (uint64_t)numbers[1 + dimensions + i] : 1;
    return rows;
}

/* About how many stretches of bytes it has. A struct's members count as one each. */
static uint64_t pieces_of(MPI_Datatype type) // NOLINT(misc-no-recursion)
{
    if (!rl_is_derived_type(type) || is_dense(type, false))
        return 1;
    int counts[3], combiner;
    PMPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
    int *numbers = rl_probe_memory((size_t)(counts[0] + 1) * sizeof *numbers);
    MPI_Aint *places = rl_probe_memory((size_t)(counts[1] + 1) * sizeof *places);
    MPI_Datatype *parts = rl_probe_memory((size_t)(counts[2] + 1) * sizeof(MPI_Datatype));
    PMPI_Type_get_contents(type, counts[0], counts[1], counts[2], numbers, places, parts);
    uint64_t pieces = combiner == MPI_COMBINER_SUBARRAY ? rows_of(numbers) : (uint64_t)numbers[0];
    if (counts[2] == 1 && !is_dense(parts[0], true)) {
        const uint64_t each = rl_bytes_of((struct rl_buffer){NULL, 1, parts[0]});
        pieces = rl_bytes_of((struct rl_buffer){NULL, 1, type}) / (each > 0 ? each : 1) *
                 pieces_of(parts[0]);
    }
    for (int i = 0; i < counts[2]; i++)
        rl_drop_type(parts[i]);
    free(numbers);
    free(places);
    free(parts);
    return pieces;
}

static void charge_copy(uint64_t bytes, uint64_t pieces)
{
    const struct rl_machine *machine = &rl_own_plan->machine;
    const uint64_t touched = pieces * LINE_BYTES > bytes ? pieces * LINE_BYTES : bytes;
    rl_spend(rl_time_of((double)touched / machine->memory.core_bandwidth +
                        (double)pieces * CYCLES_FOR_A_PIECE / machine->processor.clock));
}

/* 0 if it is one stretch. */
static uint64_t pieces_in(struct rl_buffer buffer)
{
    if (buffer.count == 0 || !rl_is_derived_type(buffer.type) ||
        is_dense(buffer.type, buffer.count > 1))
        return 0;
    return (uint64_t)buffer.count * pieces_of(buffer.type);
}

void rl_charge_packing(struct rl_buffer buffer)
{
    const uint64_t pieces = pieces_in(buffer);
    if (pieces > 0)
        charge_copy(rl_bytes_of(buffer), pieces);
}

MODEL(Pack,
      (const void *in, int count, MPI_Datatype type, void *out, int room, int *position,
       MPI_Comm comm),
      (in, count, type, out, room, position, comm))
{
    TRY(PMPI_Pack(in, count, type, out, room, position, comm));
    const struct rl_buffer buffer = {NULL, count, type};
    charge_copy(rl_bytes_of(buffer), pieces_in(buffer));
    return MPI_SUCCESS;
}

MODEL(Unpack,
      (const void *in, int size, int *position, void *out, int count, MPI_Datatype type,
       MPI_Comm comm),
      (in, size, position, out, count, type, comm))
{
    TRY(PMPI_Unpack(in, size, position, out, count, type, comm));
    const struct rl_buffer buffer = {NULL, count, type};
    charge_copy(rl_bytes_of(buffer), pieces_in(buffer));
    return MPI_SUCCESS;
}

MODEL(Reduce_local, (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op),
      (in, out, count, type, op))
{
    TRY(PMPI_Reduce_local(in, out, count, type, op));
    charge_copy(2 * rl_bytes_of((struct rl_buffer){NULL, count, type}), 0);
    return MPI_SUCCESS;
}
