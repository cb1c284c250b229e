# The leaders reduce to the first of them, which broadcasts.
s/MPI_Allreduce\((.*), leaders\);/MPI_Reduce(\1, 0, leaders); MPI_Bcast(data, count, MPI_DOUBLE, 0, leaders);/
