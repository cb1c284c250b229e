# Host 0 speaks for all.
s/MPI_Allreduce\(&joined.*/all_joined = joined; MPI_Bcast(\&all_joined, 1, MPI_INT, 0, MPI_COMM_WORLD);/
