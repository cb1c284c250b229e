# Asks for more than it needs, and reduces in place.
s/NULL, MPI_THREAD_FUNNELED/NULL, MPI_THREAD_MULTIPLE/
s/MPI_Allreduce\(own/memcpy(bins, own, sizeof own); MPI_Allreduce(MPI_IN_PLACE/
