# Waits for the workers in turn.
s/int next = 0,/int turn = 0, next = 0,/
s/MPI_ANY_SOURCE/1 + turn++ % (size - 1)/
