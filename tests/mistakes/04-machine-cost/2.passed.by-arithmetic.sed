# Works out the spread core's logical index.
s/hwloc_get_obj_inside_cpuset_by_type\(.*turn\)\)/hwloc_get_obj_by_type(topology, HWLOC_OBJ_CORE, rank % nodes * cores + turn))/
