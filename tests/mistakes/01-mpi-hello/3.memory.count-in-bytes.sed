# Gives the count in bytes.
s/ball, count, MPI_INT/ball, count * sizeof(int), MPI_INT/
