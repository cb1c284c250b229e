# Uses the team as soon as it is posted.
/ucc_status_t status;/,/check\(status\)/d
