# Never waits for the send.
/\/\/> begin/,/\/\/> end/c\
MPI_Request request;\
MPI_Isend(&value, 1, MPI_INT, (rank + step) % size, 0, MPI_COMM_WORLD, &request);\
MPI_Recv(&incoming, 1, MPI_INT, (rank + size - step) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
