# Sends the wrong last cell, which on a rank with one cell is a ghost.
s/MPI_Isend\(&cells\[n\]/MPI_Isend(\&cells[n - 1]/
