# Flushes the whole worker.
s/ucp_ep_flush_nbx\(table.endpoint/ucp_worker_flush_nbx(worker/
