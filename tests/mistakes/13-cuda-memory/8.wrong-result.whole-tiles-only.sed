# Leaves out the last, partial step.
s/start < k; start/start + TILE <= k; start/
