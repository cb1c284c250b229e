# Assumes that ucp_rkey_ptr always succeeds.
s/near && ucp_rkey_ptr\((.*)\) == UCS_OK/near \&\& (ucp_rkey_ptr(\1), 1)/
