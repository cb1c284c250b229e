# Computes the edges as soon as the ghosts are in.
s/MPI_Waitall\(4/MPI_Waitall(2/
s/^ +update_edges.*/& MPI_Waitall(2, requests + 2, MPI_STATUSES_IGNORE);/
