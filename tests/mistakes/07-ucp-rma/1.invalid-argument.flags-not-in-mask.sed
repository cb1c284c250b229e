# Sets the flag, and leaves it out of the mask.
s/UCP_MEM_MAP_PARAM_FIELD_FLAGS/0/
