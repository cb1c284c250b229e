# Returns before the votes have landed.
/^    wait_for\(worker, ucp_ep_flush/d
