# The last rank names a neighbour that does not exist.
s/rank < size - 1 \? rank \+ 1 : MPI_PROC_NULL/rank + 1/
