# Keeps UCP's copy.
/ucp_worker_release_address/d
