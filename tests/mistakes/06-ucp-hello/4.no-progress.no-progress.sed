# Never makes progress.
s/ucp_worker_progress\(worker\)/continue/
