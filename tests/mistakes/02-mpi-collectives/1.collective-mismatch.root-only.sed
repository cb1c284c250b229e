# Only the root calls the scatter.
s/MPI_Scatterv/if (rank == 0) &/
