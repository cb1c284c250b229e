# Frees the put's request, and waits for the flush alone.
s/wait_for\(worker, ucp_put_nbx/void *put = (ucp_put_nbx/
s/wait_for\(worker, ucp_ep_flush/if (UCS_PTR_IS_PTR(put)) ucp_request_free(put); &/
