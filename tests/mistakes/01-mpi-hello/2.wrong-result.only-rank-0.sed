# Only rank 0 prints.
s/printf/if (rank == 0) printf/
