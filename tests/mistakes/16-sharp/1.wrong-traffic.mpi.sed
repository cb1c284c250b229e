# Has the hosts add.
s/rl_sharp_allreduce.*/MPI_Allreduce(MPI_IN_PLACE, gradient, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);/
