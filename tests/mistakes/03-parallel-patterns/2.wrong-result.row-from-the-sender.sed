# Files a result under its sender, not its row.
s/picture\[status.MPI_TAG/picture[(status.MPI_SOURCE - 1) % rows/
