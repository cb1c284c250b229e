# Never destroys the workers.
/ucp_worker_destroy/d
