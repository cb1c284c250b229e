# Lets a panel run past the end of a block of B.
s/in_b.first \+ in_b.count\) - at/k) - at/
