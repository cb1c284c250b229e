# Starts the flush and goes on.
s/wait_for\(worker, (ucp_ep_flush_nbx.*)\);/void *flush = \1;/
s/.*READY_TAG, NO.*/& wait_for(worker, flush);/
