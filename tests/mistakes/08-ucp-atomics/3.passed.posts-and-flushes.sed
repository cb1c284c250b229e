# Fetches only for a claim, and flushes the rest.
s/^    apply\(worker, word, (\w+), (.*)\);/uint64_t v = \2; ucp_request_param_t p = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE, .datatype = ucp_dt_make_contig(8)}; wait_for(worker, ucp_atomic_op_nbx(word.endpoint, \1, \&v, 1, word.address, word.key, \&p)); wait_for(worker, ucp_ep_flush_nbx(word.endpoint, NO_OPTIONS));/
