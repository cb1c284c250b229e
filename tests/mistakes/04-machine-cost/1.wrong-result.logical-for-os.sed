# Takes a CPU's number for its logical index.
s/hwloc_get_pu_obj_by_os_index\(topology,/hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU,/g
