# Reduces each bin by itself.
s/MPI_Allreduce\(own, bins, BINS/for (int b = 0; b < BINS; b++) MPI_Allreduce(own + b, bins + b, 1/
