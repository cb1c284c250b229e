# Drops a request's status.
s/return status;/return UCS_OK;/
