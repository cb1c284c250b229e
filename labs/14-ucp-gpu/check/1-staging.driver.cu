#include "common.h"

static void run(const rl_rig *rig)
{
    const rl_device_floats out("device (put)"), in("device (get)");
    rl_rig_region inbox = map_array(rig, (float *)rl_array("target", RL_FLOAT), out.count);
    rl_rig_region shelf = map_array(rig, (float *)rl_array("source", RL_FLOAT), in.count);
    const remote target = open_next(rig, &inbox), source = open_next(rig, &shelf);
    put_staged(rig->worker, target, out.device, out.count);
    rl_boot_barrier();
    get_staged(rig->worker, source, in.device, in.count);
    close_regions(rig, &inbox, &shelf);
    in.hand_back();
}

int main(void)
{
    setenv("RANKLAB_UCX_CUDA", "n", 1);
    return drive(run);
}
