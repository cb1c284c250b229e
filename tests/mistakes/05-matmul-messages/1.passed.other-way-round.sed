# Passes strips right, and shifts once more than it needs.
s/left, 0, right, 0/right, 0, left, 0/
s/if \(step > 0\)//
s/\(rank \+ step\) % ranks/(rank + ranks - step - 1) % ranks/
