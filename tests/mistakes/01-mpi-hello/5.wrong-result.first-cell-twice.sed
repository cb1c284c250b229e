# Sends the first cell both ways.
s/MPI_Isend\(&cells\[n\]/MPI_Isend(\&cells[1]/
