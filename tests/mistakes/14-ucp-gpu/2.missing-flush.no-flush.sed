# Returns before the values have landed.
/ucp_ep_flush_nbx/d
