# The right sum, from a collective.
s/for \(int step = 1; step < size/MPI_Allreduce(\&value, \&sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); for (int step = 1; step < 0/
