# The leaders keep the sum.
/MPI_Bcast/d
