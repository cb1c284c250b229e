# Asks for the status of a freed request.
s/return status;/return ucp_request_check_status(result);/
