# Forgets MPI_Finalize.
/MPI_Finalize/d
