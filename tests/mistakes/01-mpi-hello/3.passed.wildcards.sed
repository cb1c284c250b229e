# Receives from any source with any tag.
/MPI_Recv/s/MPI_INT, [01], 0,/MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,/
