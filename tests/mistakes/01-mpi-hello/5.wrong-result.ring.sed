# Joins the two ends of the rod.
s/rank - 1 : MPI_PROC_NULL/rank - 1 : size - 1/
s/rank \+ 1 : MPI_PROC_NULL/rank + 1 : 0/
