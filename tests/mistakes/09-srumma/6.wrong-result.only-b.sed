# Mends only the test for its own block of B.
s/transpose_a \? l \* q \+ i : //
