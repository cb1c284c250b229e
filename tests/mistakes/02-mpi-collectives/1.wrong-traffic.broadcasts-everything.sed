# Every rank gets the whole array and picks its block.
s/MPI_Scatterv.*/int copy[n]; for (int i = 0; rank == 0 \&\& i < n; i++) copy[i] = all[i]; MPI_Bcast(copy, n, MPI_INT, 0, MPI_COMM_WORLD); for (int i = 0; i < counts[rank]; i++) mine[i] = copy[offsets[rank] + i];/
