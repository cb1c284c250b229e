# Loads one input for each thread, and none of the extra ones.
s/j < THREADS \+ 2 \* RADIUS; j/j < THREADS; j/
