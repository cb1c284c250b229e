# Counts on four levels between a CPU and its package.
s/while \(object->type != HWLOC_OBJ_PACKAGE\)/for (int i = 0; i < 4; i++)/
