# Goes round to the left, in one buffer.
/\/\/> begin/,/\/\/> end/c\
incoming = token;\
MPI_Sendrecv_replace(&incoming, 1, MPI_INT, left, 0, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
