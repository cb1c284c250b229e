# Stays in a group that is not used.
s/leave_group\(\);/(void)0;/
