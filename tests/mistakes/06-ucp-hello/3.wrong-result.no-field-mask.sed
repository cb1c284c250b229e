# Leaves field_mask empty.
s/UCP_EP_PARAM_FIELD_REMOTE_ADDRESS/0/
s/ucp_ep_print_info/if (endpoint) &/
