# Sends to an id that has no handler.
s/ucp_am_send_nbx\(owner, APPEND/ucp_am_send_nbx(owner, 4/
