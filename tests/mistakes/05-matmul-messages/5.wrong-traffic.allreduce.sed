# Gives the sum to every layer.
s/MPI_Reduce\((.*)MPI_SUM, 0,/MPI_Allreduce(\1MPI_SUM,/
