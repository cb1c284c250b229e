# Never frees the request.
/ucp_request_free/d
