# Leaves the totals on rank 0 alone.
s/MPI_Allreduce\((.*MPI_SUM,)/MPI_Reduce(\1 0,/
