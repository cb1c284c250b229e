# The sends and the receives use different tags.
/MPI_Send/s/, 0, MPI_COMM_WORLD/, 1, MPI_COMM_WORLD/
