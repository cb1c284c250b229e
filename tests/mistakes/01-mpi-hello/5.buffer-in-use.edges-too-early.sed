# Reads the ghosts before the wait.
/^ +update_edges/d
s/^ +MPI_Waitall/update_edges(cells, next, n); &/
