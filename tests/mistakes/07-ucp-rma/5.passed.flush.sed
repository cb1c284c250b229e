# Orders the two with a flush.
s/ucp_worker_fence\(worker\)/wait_for(worker, ucp_ep_flush_nbx(mailbox.endpoint, NO_OPTIONS))/
