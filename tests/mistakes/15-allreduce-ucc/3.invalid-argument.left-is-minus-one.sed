# C's % keeps the sign, so rank 0's left neighbour is -1, which is MPI_ANY_SOURCE.
s/\(rank \+ size - 1\) % size/(rank - 1) % size/
