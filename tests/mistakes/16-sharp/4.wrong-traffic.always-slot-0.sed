# Keeps to the quota, in one slot.
s/number % slots/0/
