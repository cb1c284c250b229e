# Sums with MPI.
s/run\(team, &\(ucc_coll_args_t\)\{.coll_type = UCC_COLL_TYPE_ALLREDUCE/MPI_Allreduce(own, sum, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); if (0) &/
