# Flushes only the first owner.
s/ucp_worker_flush_nbx\(array->worker/ucp_ep_flush_nbx(array->parts[first \/ array->block].endpoint/
