# Registers memory from malloc.
s/ucp_mem_map\(context, &params, memory\);/(void)params; *memory = register_ints(context, malloc(count * sizeof(int)), count);/
