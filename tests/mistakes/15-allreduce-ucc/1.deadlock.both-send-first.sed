# Both partners send before they receive.
s/MPI_Sendrecv\((.*partner, 0), incoming/MPI_Send(\1, MPI_COMM_WORLD); MPI_Recv(incoming/
