# Takes or for and.
s/MPI_LAND/MPI_LOR/
