# Returns while the entry is still being sent.
s/wait_for\(worker, ucp_am/(ucp_am/
