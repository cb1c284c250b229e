# Gets the address from ucp_worker_query.
s/ucp_worker_get_address.*/ucp_worker_attr_t a = {.field_mask = UCP_WORKER_ATTR_FIELD_ADDRESS}; ucp_worker_query(*worker, \&a); address = a.address; copy.length = a.address_length;/
