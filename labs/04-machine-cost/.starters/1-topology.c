/*
 * Stage 4.1: walk a topology. It is loaded already, and may be this machine's or an imagined one.
 * A `cpu` is a hardware thread's number as the operating system counts, and always exists.
 */
#include "lab.h"

struct parts count_parts(hwloc_topology_t topology)
{
    return (struct parts){.packages = 0, .nodes = 0, .cores = 0, .cpus = 0};
}

/* The logical index of the package that holds a CPU. */
int package_of(hwloc_topology_t topology, int cpu)
{
    return -1;
}

/* The bytes of the innermost cache that serves both CPUs, or 0 if none does. */
size_t shared_cache(hwloc_topology_t topology, int cpu, int other_cpu)
{
    return 0;
}
