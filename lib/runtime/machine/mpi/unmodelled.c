/* The calls that have no model are refused by name. Their arguments do not matter, so no mpi.h. */
#include "machine/core/turns.h"

#define REFUSED(name)                                                          \
    __attribute__((noreturn)) void PMPI_##name(void);                          \
    void PMPI_##name(void)                                                     \
    {                                                                          \
        rl_cannot_model("Without --machine it runs as usual.",                 \
                        "MPI_" #name " cannot be used on a modelled machine"); \
    }                                                                          \
    __attribute__((noreturn, alias("PMPI_" #name))) void MPI_##name(void);

REFUSED(Intercomm_create)
REFUSED(Comm_spawn)
REFUSED(Comm_spawn_multiple)
REFUSED(Comm_accept)
REFUSED(Comm_connect)
REFUSED(Comm_join)

/* These are new in MPI 4. */
REFUSED(Session_init)
REFUSED(Comm_create_from_group)
REFUSED(Comm_idup_with_info)
REFUSED(Isendrecv)
REFUSED(Isendrecv_replace)
REFUSED(Psend_init)
REFUSED(Precv_init)
REFUSED(Barrier_init)
REFUSED(Bcast_init)
REFUSED(Reduce_init)
REFUSED(Allreduce_init)
REFUSED(Scan_init)
REFUSED(Exscan_init)
REFUSED(Gather_init)
REFUSED(Gatherv_init)
REFUSED(Scatter_init)
REFUSED(Scatterv_init)
REFUSED(Allgather_init)
REFUSED(Allgatherv_init)
REFUSED(Reduce_scatter_init)
REFUSED(Reduce_scatter_block_init)
REFUSED(Alltoall_init)
REFUSED(Alltoallv_init)
REFUSED(Alltoallw_init)
REFUSED(Neighbor_allgather_init)
REFUSED(Neighbor_allgatherv_init)
REFUSED(Neighbor_alltoall_init)
REFUSED(Neighbor_alltoallv_init)
REFUSED(Neighbor_alltoallw_init)
