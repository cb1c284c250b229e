# Votes with MPI_MIN.
s/MPI_LAND/MPI_MIN/
