/* For two ranks. Rank 0 puts, both reduce to the root that is the argument, and rank 1 reads. */
#include "../../../lib/programs/ucc-team.h"

#include <mpi.h>
#include <ranklab/boot.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    struct whole_team ucc = open_team();
    int32_t *inbox, one = 1, sum = 0;
    MPI_Win window;
    MPI_Win_allocate(sizeof one, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &inbox, &window);
    MPI_Win_lock_all(0, window);
    if (rl_boot_rank() == 0) {
        MPI_Put(&one, 1, MPI_INT32_T, 1, 0, 1, MPI_INT32_T, window); // <put>
        MPI_Win_flush(1, window);
    }
    ucc_coll_args_t args = {.coll_type = UCC_COLL_TYPE_REDUCE,
                            .op = UCC_OP_SUM,
                            .root = strtoul(argv[1], NULL, 10),
                            .src.info = {&one, 1, UCC_DT_INT32, UCC_MEMORY_TYPE_HOST},
                            .dst.info = {&sum, 1, UCC_DT_INT32, UCC_MEMORY_TYPE_HOST}};
    ucc_coll_req_h request;
    REQUIRE(ucc_collective_init(&args, &request, ucc.team) == UCC_OK);
    /* With a second argument, rank 1 looks at a sum that rank 0 cannot have joined yet. */
    if (argc > 2 && rl_boot_rank() == 1) {
        REQUIRE(ucc_collective_post(request) == UCC_OK);
        one = sum; // <early>
    }
    if (argc > 2)
        MPI_Barrier(MPI_COMM_WORLD);
    run_collective(&ucc, request);
    if (rl_boot_rank() == 1)
        sum = *inbox;
    REQUIRE(ucc_collective_finalize(request) == UCC_OK);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    close_team(&ucc);
    return 0;
}
