# Flushes every endpoint in turn.
s/wait_for\(array->worker, ucp_worker_flush_nbx.*/for (int i = first; i < first + count; i++) wait_for(array->worker, ucp_ep_flush_nbx(array->parts[i \/ array->block].endpoint, NO_OPTIONS));/
