/* Rank 0 puts a number and tells rank 1, with no flush between. The setting up is ranklab's. */
#include <ranklab/stage_ucp.h>

int main(void)
{
    const ucp_request_param_t no_options = {.op_attr_mask = 0};
    int nothing = 0, answer = 42;
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA);
    rl_rig_expect(rig.size >= 2, "this program needs two ranks", NULL);
    rl_rig_region region = rl_rig_map(&rig, &nothing, sizeof nothing, false);
    rl_rig_share(&rig, &region);

    if (rig.rank == 0) {
        ucp_ep_h target = rig.endpoints[1];
        const rl_rig_part part = region.parts[1];
        void *put = ucp_put_nbx(target, &answer, 4, part.address, part.key, &no_options);
        rl_rig_wait(rig.worker, put);
        /* The flush belongs here. */
        rl_rig_wait(rig.worker, ucp_tag_send_nbx(target, NULL, 0, 0, &no_options));
    } else if (rig.rank == 1) {
        rl_rig_wait(rig.worker, ucp_tag_recv_nbx(rig.worker, NULL, 0, 0, 0, &no_options));
        printf("rank 0 has put %d, and rank 1 reads %d\n", answer, *(int *)region.base);
    }

    rl_boot_barrier();
    rl_rig_unmap(&rig, &region, NULL, 0);
    rl_rig_close(&rig);
    return 0;
}
