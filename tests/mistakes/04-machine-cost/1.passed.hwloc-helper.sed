# Lets hwloc find the package.
s/while \(object->type != HWLOC_OBJ_PACKAGE\)/object = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, object); if (0)/
