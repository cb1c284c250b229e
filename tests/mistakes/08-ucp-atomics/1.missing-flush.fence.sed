# Takes a fence for a flush.
s/^    wait_for\(worker, ucp_ep_flush.*/ucp_worker_fence(worker);/
