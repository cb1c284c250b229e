#include "../lab.h"

#include <ranklab/stage.h>

#include "machines.h"

enum {
    SHOWN_RANKS = 4
};

static void answer(hwloc_topology_t topology)
{
    for (int rank = 0; rank < (int)rl_count("packed_cpu"); rank++) {
        rl_ints("packed_cpu")[rank] = packed_cpu(topology, rank);
        rl_ints("spread_cpu")[rank] = spread_cpu(topology, rank);
    }
    for (int cpu = 0; cpu < (int)rl_count("local_node"); cpu++)
        rl_ints("local_node")[cpu] = local_node(topology, cpu);
}

static void show_own_machine(void)
{
    rl_topo *topo = open_own_machine();
    if (topo == NULL)
        return;
    hwloc_topology_t topology = rl_topo_hwloc(topo);
    puts("On this machine, your code would start ranks like this, with -C for the CPU and -m for");
    puts("the memory:");
    for (int rank = 0; rank < SHOWN_RANKS && rank < rl_topo_parts(topo).cores; rank++) {
        const int cpus[] = {packed_cpu(topology, rank), spread_cpu(topology, rank)};
        /* A wrong answer is for the judge to explain, so it must not cause a crash here. */
        if (cpus[0] < 0 || hwloc_get_pu_obj_by_os_index(topology, cpus[0]) == NULL || cpus[1] < 0 ||
            hwloc_get_pu_obj_by_os_index(topology, cpus[1]) == NULL)
            break;
        printf("rank %d   packed: numactl -C %d -m %d   spread: numactl -C %d -m %d\n", rank,
               cpus[0], local_node(topology, cpus[0]), cpus[1], local_node(topology, cpus[1]));
    }
    rl_topo_close(topo);
}

int main(void)
{
    while (rl_next_case()) {
        rl_topo *topo = open_machine(rl_array("machine", RL_BYTE));
        answer(rl_topo_hwloc(topo));
        rl_topo_close(topo);
        if (rl_int("is_last"))
            show_own_machine();
    }
    return 0;
}
