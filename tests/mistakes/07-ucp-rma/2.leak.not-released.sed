# Keeps the packed key.
/ucp_rkey_buffer_release/d
