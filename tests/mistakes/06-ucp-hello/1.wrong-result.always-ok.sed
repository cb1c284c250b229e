# Ignores what ucp_init returns.
s/status = ucp_init/ucp_init/
