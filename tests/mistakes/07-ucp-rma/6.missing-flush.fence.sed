# Takes a fence for a flush.
s/wait_for\(array->worker, ucp_worker_flush_nbx.*/ucp_worker_fence(array->worker);/
