# Only the second bug is mended.
s/^ +MPI_Reduce/if (peak != NULL) &/
