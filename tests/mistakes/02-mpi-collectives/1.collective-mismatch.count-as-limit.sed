# Gives n as the most that a rank could get.
s/mine, counts\[rank\], MPI_INT, 0/mine, n, MPI_INT, 0/
