# Makes a worker that locks.
s/MODE_SINGLE/MODE_MULTI/
