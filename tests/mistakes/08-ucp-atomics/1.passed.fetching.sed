# Fetches the old value, and so needs no flush.
s/const uint64_t one = 1;/& uint64_t old;/
s/UCP_OP_ATTR_FIELD_DATATYPE,/UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER, .reply_buffer = \&old,/
/^    wait_for\(worker, ucp_ep_flush/d
