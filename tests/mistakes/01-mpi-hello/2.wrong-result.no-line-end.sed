# Leaves the line open.
s/%s\\n/%s/
