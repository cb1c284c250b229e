# Returns before the values have landed.
/ucp_worker_flush_nbx/d
