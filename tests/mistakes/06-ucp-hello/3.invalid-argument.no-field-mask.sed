# Leaves field_mask empty.
s/UCP_EP_PARAM_FIELD_REMOTE_ADDRESS/0/
