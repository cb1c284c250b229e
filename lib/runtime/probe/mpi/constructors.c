/* Calls that give out a handle, which may have the address of one that was freed. */
#include "probe/mpi/probe.h"

/* Not recorded: they matter for nothing else. */
#define MAKER_AFTER(step, name, parameters, arguments) \
    int MPI_##name parameters                          \
    {                                                  \
        step;                                          \
        const int result = PMPI_##name arguments;      \
        if (result == MPI_SUCCESS)                     \
            rl_made(*made);                            \
        return result;                                 \
    }

#define TYPE_MAKER(name, parameters, arguments)                                 \
    MAKER_AFTER((void)0, Type_##name, (UNWRAP parameters, MPI_Datatype * made), \
                (UNWRAP arguments, made))

TYPE_MAKER(dup, (MPI_Datatype old), (old))
TYPE_MAKER(contiguous, (int count, MPI_Datatype old), (count, old))
TYPE_MAKER(vector, (int count, int length, int stride, MPI_Datatype old),
           (count, length, stride, old))
TYPE_MAKER(create_hvector, (int count, int length, MPI_Aint stride, MPI_Datatype old),
           (count, length, stride, old))
TYPE_MAKER(indexed, (int count, const int lengths[], const int places[], MPI_Datatype old),
           (count, lengths, places, old))
TYPE_MAKER(create_hindexed,
           (int count, const int lengths[], const MPI_Aint places[], MPI_Datatype old),
           (count, lengths, places, old))
TYPE_MAKER(create_indexed_block, (int count, int length, const int places[], MPI_Datatype old),
           (count, length, places, old))
TYPE_MAKER(create_hindexed_block,
           (int count, int length, const MPI_Aint places[], MPI_Datatype old),
           (count, length, places, old))
TYPE_MAKER(create_struct,
           (int count, const int lengths[], const MPI_Aint places[], const MPI_Datatype types[]),
           (count, lengths, places, types))
TYPE_MAKER(create_subarray,
           (int count, const int sizes[], const int lengths[], const int starts[], int order,
            MPI_Datatype old),
           (count, sizes, lengths, starts, order, old))
TYPE_MAKER(create_darray,
           (int size, int rank, int count, const int sizes[], const int kinds[], const int blocks[],
            const int grid[], int order, MPI_Datatype old),
           (size, rank, count, sizes, kinds, blocks, grid, order, old))
TYPE_MAKER(create_resized, (MPI_Datatype old, MPI_Aint lower, MPI_Aint extent),
           (old, lower, extent))
TYPE_MAKER(create_f90_real, (int digits, int range), (digits, range))
TYPE_MAKER(create_f90_complex, (int digits, int range), (digits, range))
TYPE_MAKER(create_f90_integer, (int range), (range))

int MPI_Type_get_contents(MPI_Datatype type, int integer_room, int address_room, int type_room,
                          int integers[], MPI_Aint addresses[], MPI_Datatype types[])
{
    const int result = PMPI_Type_get_contents(type, integer_room, address_room, type_room, integers,
                                              addresses, types);
    int unused, count = 0;
    if (result == MPI_SUCCESS)
        PMPI_Type_get_envelope(type, &unused, &unused, &count, &unused);
    for (int i = 0; i < count; i++)
        rl_made(types[i]);
    return result;
}

int MPI_File_get_view(MPI_File file, MPI_Offset *start, MPI_Datatype *unit, MPI_Datatype *layout,
                      char *representation)
{
    const int result = PMPI_File_get_view(file, start, unit, layout, representation);
    if (result == MPI_SUCCESS) {
        rl_made(*unit);
        rl_made(*layout);
    }
    return result;
}

static void note_idup(MPI_Comm comm, uint32_t site)
{
    rl_group_of(comm, site)->has_idup = true;
}

#define LINK_MAKER(name, parameters, arguments) MAKER_AFTER((void)0, name, parameters, arguments)

MAKER_AFTER(note_idup(comm, SITE()), Comm_idup,
            (MPI_Comm comm, MPI_Comm *made, MPI_Request *request), (comm, made, request))
LINK_MAKER(Comm_join, (int socket, MPI_Comm *made), (socket, made))
LINK_MAKER(Comm_accept, (const char *port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *made),
           (port, info, root, comm, made))
LINK_MAKER(Comm_connect, (const char *port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *made),
           (port, info, root, comm, made))
LINK_MAKER(Comm_spawn,
           (const char *command, char *words[], int count, MPI_Info info, int root, MPI_Comm comm,
            MPI_Comm *made, int codes[]),
           (command, words, count, info, root, comm, made, codes))
LINK_MAKER(Comm_spawn_multiple,
           (int kinds, char *commands[], char **words[], const int counts[], const MPI_Info infos[],
            int root, MPI_Comm comm, MPI_Comm *made, int codes[]),
           (kinds, commands, words, counts, infos, root, comm, made, codes))

int MPI_Type_commit(MPI_Datatype *type)
{
    struct rl_call call;
    rl_enter(&call, SITE(), RL_WAIT_NONE, NULL, 0);
    const int result = PMPI_Type_commit(type);
    if (result == MPI_SUCCESS && type != NULL && rl_is_derived(*type))
        rl_acquired(*type, call.site, "datatype", "MPI_Type_free");
    rl_leave(&call, NULL, 0);
    return result;
}

DESTRUCTOR(Type_free, MPI_Datatype, "datatype")
