# Only some ranks join the second split.
s/MPI_Comm_split.*, column\)/if (my_row == 0) &/
