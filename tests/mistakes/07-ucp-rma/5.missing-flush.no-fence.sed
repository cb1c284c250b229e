# Mends only the waiting.
/ucp_worker_fence/d
