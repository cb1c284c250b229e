/*
 * Stage 4.2: place ranks. Each rank gets a core, and runs on that core's first CPU. CPUs and nodes
 * go by the operating system's numbers. All NUMA nodes have equally many cores. Where there are
 * more ranks than cores, the pattern starts again.
 */
#include "lab.h"

/* Rank 0 gets the first core in logical order, rank 1 the second, and so on. */
int packed_cpu(hwloc_topology_t topology, int rank)
{
    return -1;
}

/* The NUMA nodes take turns, in logical order, and each gives its next free core. */
int spread_cpu(hwloc_topology_t topology, int rank)
{
    return -1;
}

/* The NUMA node on which a rank that runs on `cpu` should keep its memory. */
int local_node(hwloc_topology_t topology, int cpu)
{
    return -1;
}
