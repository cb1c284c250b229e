/*
 * Stage 4.2: place ranks. Each rank gets a core, and runs on that core's first CPU. CPUs and nodes
 * go by the operating system's numbers. All NUMA nodes have equally many cores. Where there are
 * more ranks than cores, the pattern starts again.
 */
#include "lab.h"

//> begin
static int first_cpu(hwloc_obj_t core)
{
    return hwloc_bitmap_first(core->cpuset);
}

//> end
/* Rank 0 gets the first core in logical order, rank 1 the second, and so on. */
int packed_cpu(hwloc_topology_t topology, int rank)
{
    //> begin
    const int cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE);
    return first_cpu(hwloc_get_obj_by_type(topology, HWLOC_OBJ_CORE, rank % cores));
    //| return -1;
    //> end
}

/* The NUMA nodes take turns, in logical order, and each gives its next free core. */
int spread_cpu(hwloc_topology_t topology, int rank)
{
    //> begin
    const int nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE);
    hwloc_obj_t node = hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, rank % nodes);
    const int cores =
        hwloc_get_nbobjs_inside_cpuset_by_type(topology, node->cpuset, HWLOC_OBJ_CORE);
    /* This node has had rank / nodes turns already. */
    const int turn = rank / nodes % cores;
    return first_cpu(
        hwloc_get_obj_inside_cpuset_by_type(topology, node->cpuset, HWLOC_OBJ_CORE, turn));
    //| return -1;
    //> end
}

/* The NUMA node on which a rank that runs on `cpu` should keep its memory. */
int local_node(hwloc_topology_t topology, int cpu)
{
    //> begin
    return hwloc_bitmap_first(hwloc_get_pu_obj_by_os_index(topology, cpu)->nodeset);
    //| return -1;
    //> end
}
