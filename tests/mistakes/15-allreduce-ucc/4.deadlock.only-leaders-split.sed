# Only the leaders make the second split.
s/MPI_Comm_split\(MPI_COMM_WORLD, place/if (place == 0) &/
