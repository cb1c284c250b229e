# Never gets the old value.
s/ \| UCP_OP_ATTR_FIELD_REPLY_BUFFER//
s/uint64_t task;/uint64_t task = 0;/
