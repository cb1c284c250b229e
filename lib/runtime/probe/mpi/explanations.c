#include "probe/mpi/explanations.h"

#include <mpi.h>
#include <string.h>

#define INVALID "invalid-argument"

/* The first that fits is taken. */
static const struct rl_explanation explanations[] = {
    {MPI_ERR_ARG, "MPI_Cart_create", INVALID,
     "the grid has more places than there are ranks, or a size below 1",
     "MPI_Dims_create chooses sizes that fit."},
    {MPI_ERR_OTHER, "MPI_Cart_create", INVALID, "the grid has a size below 1",
     "MPI_Dims_create chooses sizes that fit."},
    {MPI_ERR_ARG, "MPI_Cart_rank", INVALID, "the coordinates lie outside the grid",
     "Only a periodic dimension wraps round. MPI_Cart_shift gives MPI_PROC_NULL at an edge."},
    {MPI_ERR_ARG, "MPI_Comm_split", INVALID,
     "the colour is not valid, or the place for the result is NULL",
     "A colour cannot be negative. To leave a rank out, give it MPI_UNDEFINED."},
    {MPI_ERR_DIMS, "MPI_Dims_create", INVALID, "the sizes given do not divide the number of ranks",
     "Set each size that MPI should choose to 0 before the call."},
    {MPI_ERR_TYPE, "MPI_Type_free", INVALID, "the datatype is predefined, null or freed already",
     "Free only the datatypes that you build, and each once."},
    {MPI_ERR_TYPE, "MPI_Type_", INVALID,
     "a datatype, or the place for the new one, is null or was never set", NULL},
    {MPI_ERR_COMM, "MPI_Comm_free", INVALID,
     "the communicator is predefined, null or freed already",
     "Free only the communicators that you make. A rank that was left out has MPI_COMM_NULL."},
    {MPI_ERR_ARG, "MPI_File_set_view", INVALID, "the filetype is not made of whole etypes",
     "The etype comes first. It is the type of one element, and the filetype lays those out."},
    {MPI_ERR_OTHER, "MPI_File_seek", INVALID, "the position would lie before the file's start",
     NULL},
    {MPI_ERR_ARG, "MPI_File_seek", INVALID, "the position is negative, or its origin is not valid",
     "The origin is MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END, and not stdio's SEEK_SET."},
    {MPI_ERR_UNSUPPORTED_DATAREP, "", INVALID, "the data representation is not one that MPI knows",
     "For the bytes as they are in memory, pass \"native\"."},

    {MPI_ERR_TRUNCATE, "", "truncation", "the message is longer than the receive has room for",
     "A receive's count must be at least the count that was sent."},
    {MPI_ERR_ROOT, "", INVALID, "the root is not a rank of this communicator", NULL},
    {MPI_ERR_TAG, "", INVALID, "the tag is not valid",
     "A tag cannot be negative, and only a receive may use MPI_ANY_TAG."},
    {MPI_ERR_COUNT, "", INVALID, "a count is negative", NULL},
    {MPI_ERR_BUFFER, "", INVALID, "a buffer is NULL, too small, or used twice in one call", NULL},
    {MPI_ERR_TYPE, "", INVALID, "the datatype is not ready for use",
     "A datatype that you build needs MPI_Type_commit before use, and MPI_Type_free only after."},
    {MPI_ERR_COMM, "", INVALID, "the communicator is null, freed or was never set", NULL},
    {MPI_ERR_GROUP, "", INVALID, "the group is null, freed or was never set", NULL},
    {MPI_ERR_WIN, "", INVALID, "the window is null, freed or was never set", NULL},
    {MPI_ERR_INFO, "", INVALID, "the info object is freed or was never set",
     "For no hints, pass MPI_INFO_NULL."},
    {MPI_ERR_OP, "", INVALID, "the operation does not apply to this datatype", NULL},
    {MPI_ERR_REQUEST, "", INVALID, "a request was never set",
     "Give a request that may stay unused the value MPI_REQUEST_NULL."},
    {MPI_ERR_TOPOLOGY, "", INVALID, "the communicator has no grid or graph",
     "Pass the one that MPI_Cart_create made, not the one that it was made from."},
    {MPI_ERR_DIMS, "", INVALID, "a dimension, or the number of them, is not valid", NULL},
    {MPI_ERR_SIZE, "", INVALID, "a size is negative", NULL},
    {MPI_ERR_DISP, "", INVALID, "a displacement is negative, or its unit is below 1", NULL},
    {MPI_ERR_LOCKTYPE, "", INVALID, "the lock is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE",
     "The kind of lock comes first, and then the target's rank."},
    {MPI_ERR_ASSERT, "", INVALID, "the assertion is not one that this call takes",
     "0 is always right."},
    {MPI_ERR_ARG, "", INVALID,
     "an array or the place for a result is NULL, or a number is out of range", NULL},
    {MPI_ERR_RMA_RANGE, "", "bad-remote-access", "the access lies outside the target's window",
     "A displacement counts the target's displacement units, and a window's size counts bytes."},
    {MPI_ERR_RMA_SYNC, "", "call-order", "the window's synchronisation calls are out of order",
     NULL},
};

const struct rl_explanation *rl_explanation_of(int error_class, const char *call)
{
    for (size_t i = 0; i < sizeof explanations / sizeof *explanations; i++) {
        const struct rl_explanation *known = &explanations[i];
        if (known->error_class == error_class &&
            strncmp(call != NULL ? call : "", known->call, strlen(known->call)) == 0)
            return known;
    }
    return NULL;
}
