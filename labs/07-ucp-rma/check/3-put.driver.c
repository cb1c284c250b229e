#include "common.h"

static void on_ready(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info,
                     void *table)
{
    (void)request, (void)info;
    if (status == UCS_OK)
        memcpy(rl_ints("table when told"), table, rl_count("table") * sizeof(int));
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA);
    while (rl_next_case()) {
        rl_rig_region table =
            rl_rig_map(&rig, rl_ints("table"), rl_count("table") * sizeof(int), false);
        rl_rig_share(&rig, &table);
        const ucp_request_param_t on_arrival = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK |
                                                                UCP_OP_ATTR_FIELD_USER_DATA |
                                                                UCP_OP_ATTR_FLAG_NO_IMM_CMPL,
                                                .cb.recv = on_ready,
                                                .user_data = table.base};
        char spare[64];
        void *ready =
            ucp_tag_recv_nbx(rig.worker, spare, sizeof spare, READY_TAG, UINT64_MAX, &on_arrival);
        deliver(rig.worker, remote_of(&rig, &table, (rig.rank + 1) % rig.size), rl_int("first"),
                rl_ints("values"), (int)rl_count("values"));
        wait_for(rig.worker, ready);
        rl_rig_unmap(&rig, &table, NULL, 0);
    }
    rl_rig_close(&rig);
    return 0;
}
