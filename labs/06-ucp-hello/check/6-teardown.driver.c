#include "common.h"

void meet_others(ucp_worker_h worker)
{
    RL_STEP();
    ucp_worker_progress(worker);
    rl_rig_drive(worker);
    rl_boot_barrier();
    rl_rig_drive(NULL);
}

int main(void)
{
    while (rl_next_case()) {
        static int customer;
        rl_rig rig = rl_rig_open(UCP_FEATURE_TAG);
        rl_rig_swap(rig.worker, rig.endpoints[(rig.rank + 1) % rig.size], 1, 0);
        struct session session = {
            rig.context, rig.worker, rig.endpoints, rig.size,
            ucp_tag_recv_nbx(rig.worker, &customer, sizeof customer, 2, UINT64_MAX, NO_OPTIONS)};
        rl_boot_barrier();
        rl_rig_drive(NULL);
        shut_down(&session);
        free(rig.endpoints);
        rl_boot_stop();
    }
    return 0;
}
