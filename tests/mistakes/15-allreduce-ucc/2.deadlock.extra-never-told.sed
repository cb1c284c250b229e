# The host keeps the result to itself.
s/MPI_Send\(data, count, MPI_DOUBLE, extra.*/{}/
