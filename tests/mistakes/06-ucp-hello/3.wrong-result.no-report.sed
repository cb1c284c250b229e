# Does not describe the endpoint.
/ucp_ep_print_info/d
