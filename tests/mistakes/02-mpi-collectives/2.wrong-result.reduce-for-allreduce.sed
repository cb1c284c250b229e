# Only the first bug is mended.
s/MPI_Allreduce.*/total[0] = own[0], total[1] = own[1]; MPI_Reduce(own, total, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);/
