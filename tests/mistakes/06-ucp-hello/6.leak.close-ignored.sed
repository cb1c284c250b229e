# Does not wait for the closes.
s/wait_for\(session->worker, (ucp_ep_close.*)\);/\1;/
