# Lets MPI do it.
s/double \*incoming = .*/MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); size = 1; &/
