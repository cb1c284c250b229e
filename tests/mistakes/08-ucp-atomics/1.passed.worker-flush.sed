# Flushes the whole worker, with many additions queued.
s/^    wait_for\(worker, ucp_ep_flush_nbx\(tally.endpoint/wait_for(worker, ucp_worker_flush_nbx(worker/
