#include "common.h"

int main(void)
{
    static struct mailbox empty;
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA | UCP_FEATURE_AMO64);
    while (rl_next_case()) {
        rl_rig_region mailbox = rl_rig_map(&rig, &empty, sizeof empty, false);
        rl_rig_share(&rig, &mailbox);
        if (rig.rank % 2 == 0)
            post(rig.worker, remote_of(&rig, &mailbox, rig.rank + 1), rl_ints("letter"),
                 (int)rl_count("letter"));
        else
            *rl_ints("length") = collect(rig.worker, mailbox.base, rl_ints("letter"));
        rl_rig_unmap(&rig, &mailbox, NULL, 0);
    }
    rl_rig_close(&rig);
    return 0;
}
