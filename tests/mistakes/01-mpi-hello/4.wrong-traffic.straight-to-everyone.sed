# The right sum, sent across the ring.
/\/\/> begin/,/\/\/> end/c\
MPI_Sendrecv(&value, 1, MPI_INT, (rank + step) % size, 0, &incoming, 1, MPI_INT,\
    (rank + size - step) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
