# Passes strips left, but counts as if they went right.
s/\(rank \+ step\) % ranks/(rank + ranks - step) % ranks/
