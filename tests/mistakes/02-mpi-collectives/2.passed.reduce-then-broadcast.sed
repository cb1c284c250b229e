# An allreduce in two steps.
s/MPI_Allreduce.*/MPI_Reduce(own, total, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD); MPI_Bcast(total, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);/
