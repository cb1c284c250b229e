# Frees the lock with a put on the way.
/ucp_ep_flush_nbx/d
