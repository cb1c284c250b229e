# Frees the cancelled request without waiting.
s/wait_for\(session->worker, (session->spare_receive)\)/ucp_request_free(\1)/
