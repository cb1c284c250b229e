# Forgets to free.
/MPI_Type_free/d
