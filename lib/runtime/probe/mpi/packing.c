/* Packed data matches anything, so a wrong datatype can be seen only as it goes in or comes out. */
#include "probe/mpi/buffer_use.h"

static void check_type(uint32_t site, const void *buffer, int count, MPI_Datatype type,
                       bool is_filled)
{
    if (rl_payload(count, type) == 0)
        return;
    const struct rl_buffer_use use = {.held = {.site = site, .is_filled = is_filled},
                                      .spans.buffer = {(intptr_t)buffer, count, type}};
    rl_check_buffer_type(&use);
}

int MPI_Pack(const void *in, int count, MPI_Datatype type, void *out, int room, int *position,
             MPI_Comm comm)
{
    if (rl_mpi_running && rl_strict())
        check_type(SITE(), in, count, type, false);
    return PMPI_Pack(in, count, type, out, room, position, comm);
}

int MPI_Unpack(const void *in, int size, int *position, void *out, int count, MPI_Datatype type,
               MPI_Comm comm)
{
    if (rl_mpi_running && rl_strict())
        check_type(SITE(), out, count, type, true);
    return PMPI_Unpack(in, size, position, out, count, type, comm);
}
