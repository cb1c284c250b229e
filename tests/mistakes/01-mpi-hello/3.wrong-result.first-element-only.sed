# Sends one element.
s/ball, count, MPI_INT/ball, 1, MPI_INT/
