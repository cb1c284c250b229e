# Both partners send, and then receive.
s/MPI_Sendrecv\((mine, n, MPI_INT, partner, 0,)/MPI_Send(\1 MPI_COMM_WORLD); MPI_Recv(/
