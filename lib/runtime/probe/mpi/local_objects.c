/* Groups, operations and info objects. They are followed only in order to report their leaks. */
#include "probe/mpi/probe.h"

/* Beneath another call, it may be MPI's own code for files that makes one. */
static bool is_followed(void)
{
    return rl_recording() && rl_strict() && rl_current_call() == NULL;
}

#define MAKER(name, handle_type, parameters, arguments, is_to_be_freed, noun, release) \
    int MPI_##name(UNWRAP parameters handle_type *made)                                \
    {                                                                                  \
        const int result = PMPI_##name(UNWRAP arguments made);                         \
        if (result == MPI_SUCCESS && is_followed() && (is_to_be_freed))                \
            rl_acquired_reference(*made, SITE(), noun, release);                       \
        return result;                                                                 \
    }

#define GROUP_MAKER(name, parameters, arguments)                        \
    MAKER(name, MPI_Group, (UNWRAP parameters, ), (UNWRAP arguments, ), \
          *made != MPI_GROUP_EMPTY && *made != MPI_GROUP_NULL, "group", "MPI_Group_free")

GROUP_MAKER(Comm_group, (MPI_Comm comm), (comm))
GROUP_MAKER(Comm_remote_group, (MPI_Comm comm), (comm))
GROUP_MAKER(Win_get_group, (MPI_Win window), (window))
GROUP_MAKER(File_get_group, (MPI_File file), (file))
GROUP_MAKER(Group_incl, (MPI_Group old, int count, const int ranks[]), (old, count, ranks))
GROUP_MAKER(Group_excl, (MPI_Group old, int count, const int ranks[]), (old, count, ranks))
GROUP_MAKER(Group_range_incl, (MPI_Group old, int count, int ranges[][3]), (old, count, ranges))
GROUP_MAKER(Group_range_excl, (MPI_Group old, int count, int ranges[][3]), (old, count, ranges))
GROUP_MAKER(Group_union, (MPI_Group first, MPI_Group second), (first, second))
GROUP_MAKER(Group_intersection, (MPI_Group first, MPI_Group second), (first, second))
GROUP_MAKER(Group_difference, (MPI_Group first, MPI_Group second), (first, second))

#define INFO_MAKER(name, parameters, arguments)                                         \
    MAKER(name, MPI_Info, parameters, arguments, *made != MPI_INFO_NULL, "info object", \
          "MPI_Info_free")

INFO_MAKER(Info_create, (), ())
INFO_MAKER(Info_dup, (MPI_Info old, ), (old, ))
INFO_MAKER(Comm_get_info, (MPI_Comm comm, ), (comm, ))
INFO_MAKER(Win_get_info, (MPI_Win window, ), (window, ))
INFO_MAKER(File_get_info, (MPI_File file, ), (file, ))

MAKER(Op_create, MPI_Op, (MPI_User_function * function, int commutes, ), (function, commutes, ),
      true, "operation", "MPI_Op_free")

/* The count falls first, since another thread may be given the address as soon as it is free. */
#define RELEASER(name, handle_type)         \
    int MPI_##name(handle_type *handle)     \
    {                                       \
        if (handle != NULL)                 \
            rl_released_reference(*handle); \
        return PMPI_##name(handle);         \
    }

RELEASER(Group_free, MPI_Group)
RELEASER(Info_free, MPI_Info)
RELEASER(Op_free, MPI_Op)
