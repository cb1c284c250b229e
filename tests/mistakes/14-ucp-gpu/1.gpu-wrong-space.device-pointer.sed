# Hands UCP the device pointer.
s/ucp_put_nbx\(target.endpoint, host/ucp_put_nbx(target.endpoint, device/
