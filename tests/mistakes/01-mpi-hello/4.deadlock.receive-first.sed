# Swaps the two calls on every rank.
/\/\/> begin/,/\/\/> end/c\
MPI_Recv(&incoming, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);\
MPI_Send(&token, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
