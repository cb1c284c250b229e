# Never releases the configuration.
/ucp_config_release/d
