# Breaks the symmetry.
/\/\/> begin/,/\/\/> end/c\
if (rank % 2 == 0)\
    MPI_Send(&token, 1, MPI_INT, right, 0, MPI_COMM_WORLD);\
MPI_Recv(&incoming, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);\
if (rank % 2 == 1)\
    MPI_Send(&token, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
