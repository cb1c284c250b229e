#include "common.h"

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA);
    while (rl_next_case()) {
        rl_rig_region nodes =
            rl_rig_map(&rig, rl_ints("nodes"), rl_count("nodes") * sizeof(int), false);
        rl_rig_share(&rig, &nodes);
        /* Connecting needs the owner, so finish that first. */
        wait_for(rig.worker, ucp_worker_flush_nbx(rig.worker, NO_OPTIONS));
        rl_boot_barrier();
        if (rig.rank == 0)
            rl_rig_drive(NULL);
        else
            *rl_ints("sum") = sum_list(rig.worker, remote_of(&rig, &nodes, 0), rl_int("first"));
        rl_boot_barrier();
        rl_rig_drive(rig.worker);
        rl_rig_unmap(&rig, &nodes, NULL, 0);
    }
    rl_rig_close(&rig);
    return 0;
}
