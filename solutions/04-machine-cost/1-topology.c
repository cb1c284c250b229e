/*
 * Stage 4.1: walk a topology. It is loaded already, and may be this machine's or an imagined one.
 * A `cpu` is a hardware thread's number as the operating system counts, and always exists.
 */
#include "lab.h"

struct parts count_parts(hwloc_topology_t topology)
{
    //> begin
    return (struct parts){
        .packages = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE),
        .nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE),
        .cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE),
        .cpus = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU),
    };
    //| return (struct parts){.packages = 0, .nodes = 0, .cores = 0, .cpus = 0};
    //> end
}

/* The logical index of the package that holds a CPU. */
int package_of(hwloc_topology_t topology, int cpu)
{
    //> begin
    /* How many levels lie between the two differs from machine to machine. */
    hwloc_obj_t object = hwloc_get_pu_obj_by_os_index(topology, cpu);
    while (object->type != HWLOC_OBJ_PACKAGE)
        object = object->parent;
    return (int)object->logical_index;
    //| return -1;
    //> end
}

/* The bytes of the innermost cache that serves both CPUs, or 0 if none does. */
size_t shared_cache(hwloc_topology_t topology, int cpu, int other_cpu)
{
    //> begin
    hwloc_obj_t object =
        hwloc_get_common_ancestor_obj(topology, hwloc_get_pu_obj_by_os_index(topology, cpu),
                                      hwloc_get_pu_obj_by_os_index(topology, other_cpu));
    /* Two threads of one core meet at the core, and its caches are above it. */
    while (object != NULL && !hwloc_obj_type_is_cache(object->type))
        object = object->parent;
    return object != NULL ? object->attr->cache.size : 0;
    //| return 0;
    //> end
}
