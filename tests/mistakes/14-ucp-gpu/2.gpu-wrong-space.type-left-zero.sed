# Sets the bit for the memory type, and not the type.
/params.memory_type/d
