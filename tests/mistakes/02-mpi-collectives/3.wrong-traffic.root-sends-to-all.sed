# The right data, in size - 1 rounds.
/\/\/> begin/,/\/\/> end/c\
if (rank != root)\
    MPI_Recv(data, count, MPI_INT, root, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);\
for (int to = 0; rank == root && to < size; to++)\
    if (to != root)\
        MPI_Send(data, count, MPI_INT, to, 0, MPI_COMM_WORLD);
