# Sends before it receives, on every rank.
s/MPI_Sendrecv_replace\(b, s \* n, MPI_DOUBLE, left, 0,/MPI_Send(b, s * n, MPI_DOUBLE, left, 0, MPI_COMM_WORLD), MPI_Recv(b, s * n, MPI_DOUBLE,/
