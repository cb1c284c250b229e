# Passes strips right. C's % keeps the sign, so rank 0 receives from -1, which is MPI_ANY_SOURCE.
s/left, 0, right, 0/right, 0, left, 0/
s/\(rank \+ ranks - 1\) % ranks/(rank - 1) % ranks/
s/\(rank \+ step\) % ranks/(rank + ranks - step) % ranks/
