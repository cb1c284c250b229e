# Puts the fence after the flag.
/ucp_worker_fence/d
s/wait_for\(worker, ucp_ep_flush/ucp_worker_fence(worker); &/
