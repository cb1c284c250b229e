# Forgets MPI_Init.
/MPI_Init/d
