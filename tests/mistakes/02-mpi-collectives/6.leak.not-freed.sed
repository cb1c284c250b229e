# Forgets to free the windows.
/MPI_Win_free/d
