# Sends the wrong last cell.
s/MPI_Isend\(&cells\[n\]/MPI_Isend(\&cells[n - 1]/
