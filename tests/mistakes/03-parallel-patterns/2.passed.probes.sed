# Probes, and receives straight into the picture.
s/MPI_Recv\(pixels, width, MPI_INT, (MPI_ANY_SOURCE)/MPI_Probe(\1/
s/memcpy\((&picture[^,]*),.*/MPI_Recv(\1, width, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);/
