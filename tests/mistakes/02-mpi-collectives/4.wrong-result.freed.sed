# Frees what the caller is to use.
s/MPI_Comm_split.*, column\);/& MPI_Comm_free(row);/
