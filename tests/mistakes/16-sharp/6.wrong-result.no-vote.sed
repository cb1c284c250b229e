# Each host goes by its own luck.
s/MPI_Allreduce\(&joined.*/all_joined = joined;/
