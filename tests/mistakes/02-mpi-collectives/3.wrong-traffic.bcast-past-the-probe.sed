# Calls the collective by its other name.
/\/\/> begin/,/\/\/> end/c\
PMPI_Bcast(data, count, MPI_INT, root, MPI_COMM_WORLD);
