# The root learns the counts from the ranks.
s/MPI_Gatherv/MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD); &/
