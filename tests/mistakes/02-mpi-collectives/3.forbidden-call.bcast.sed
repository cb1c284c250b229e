# Calls the collective.
/\/\/> begin/,/\/\/> end/c\
MPI_Bcast(data, count, MPI_INT, root, MPI_COMM_WORLD);
