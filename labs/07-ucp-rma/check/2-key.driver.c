#include "common.h"

static void read_through(const rl_rig *rig, int owner, const void *true_base)
{
    const struct remote region = receive_key(rig->worker, rig->endpoints[owner]);
    rl_rig_expect(region.key != NULL, "receive_key returns no key",
                  "ucp_ep_rkey_unpack makes one.");
    rl_rig_expect(
        region.address == (uintptr_t)true_base, "receive_key returns the wrong address",
        "It must be `base` as the owner knows it. A key does not hold it, so send it too.");
    wait_for(rig->worker,
             ucp_get_nbx(region.endpoint, rl_ints("fetched"), rl_count("fetched") * sizeof(int),
                         region.address, region.key, NO_OPTIONS));
    ucp_rkey_destroy(region.key);
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA);
    while (rl_next_case()) {
        rl_rig_region own =
            rl_rig_map(&rig, rl_ints("region"), rl_count("region") * sizeof(int), rig.rank % 2);
        void *bases[rig.size];
        rl_boot_exchange(&own.base, sizeof own.base, bases);
        for (int owner = 0; owner < rig.size; owner++) {
            const int reader = (owner + 1) % rig.size;
            if (rig.rank == owner)
                send_key(rig.context, rig.worker, rig.endpoints[reader], own.memory, own.base);
            else if (rig.rank == reader)
                read_through(&rig, owner, bases[owner]);
            rl_boot_barrier();
        }
        rl_rig_unmap(&rig, &own, NULL, 0);
    }
    rl_rig_close(&rig);
    return 0;
}
