# Forgets to commit.
/MPI_Type_commit/d
