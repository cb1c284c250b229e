# Does not give the configuration to ucp_init.
s/&params, config,/\&params, NULL,/
