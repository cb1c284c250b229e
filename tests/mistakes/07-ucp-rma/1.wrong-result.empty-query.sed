# Asks ucp_mem_query for nothing.
s/UCP_MEM_ATTR_FIELD_ADDRESS/0/
