#include "../lab.h"

#include <ranklab/stage.h>

#include "machines.h"

static void answer(hwloc_topology_t topology)
{
    const struct parts parts = count_parts(topology);
    *rl_ints("packages") = parts.packages;
    *rl_ints("nodes") = parts.nodes;
    *rl_ints("cores") = parts.cores;
    *rl_ints("cpus") = parts.cpus;
    const int cpus = (int)rl_count("package_of");
    for (int cpu = 0; cpu < cpus; cpu++) {
        rl_ints("package_of")[cpu] = package_of(topology, cpu);
        char name[32];
        snprintf(name, sizeof name, CACHE_ROW, cpu);
        int64_t *caches = rl_array(name, RL_INT64);
        for (int other = 0; caches != NULL && other < cpus; other++)
            caches[other] = (int64_t)shared_cache(topology, cpu, other);
    }
}

static void show_own_machine(void)
{
    rl_topo *topo = open_own_machine();
    if (topo == NULL)
        return;
    hwloc_topology_t topology = rl_topo_hwloc(topo);
    const struct parts parts = count_parts(topology);
    rl_place first, last;
    rl_topo_core(topo, 0, &first);
    rl_topo_core(topo, rl_topo_parts(topo).cores - 1, &last);
    printf("This machine, by your code. Packages: %d, NUMA nodes: %d, cores: %d, CPUs: %d.\n",
           parts.packages, parts.nodes, parts.cores, parts.cpus);
    printf("CPU %d is in package %d, and shares %zu KiB of cache with CPU %d.\n", last.cpu,
           package_of(topology, last.cpu), shared_cache(topology, first.cpu, last.cpu) / 1024,
           first.cpu);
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
