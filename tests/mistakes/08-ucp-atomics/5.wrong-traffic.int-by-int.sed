# Sends each int by itself.
s/wait_for\(worker, ucp_am_send_nbx.*/for (int i = 0; i < count; i++) wait_for(worker, ucp_am_send_nbx(owner, APPEND, NULL, 0, entry + i, sizeof(int), \&eager));/
