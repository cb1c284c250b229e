# Spreads over packages, which may hold several nodes.
s/HWLOC_OBJ_NUMANODE/HWLOC_OBJ_PACKAGE/
