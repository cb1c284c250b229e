# Leaves out the last level.
s/half > 0/half > 1/
