# Frees the spare receive and leaves it posted.
/ucp_request_cancel/d
s/wait_for\(session->worker, (session->spare_receive)\)/ucp_request_free(\1)/
