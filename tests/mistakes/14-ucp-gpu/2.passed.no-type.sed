# Leaves UCX to find the memory type.
s/UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE/0/
