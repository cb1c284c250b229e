# Each rank sends once, but one after another.
/\/\/> begin/,/\/\/> end/c\
if (rank != root)\
    MPI_Recv(data, count, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);\
if ((rank + 1) % size != root)\
    MPI_Send(data, count, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
