# Receives into the pointer instead of the array.
s/MPI_Recv\(ball/MPI_Recv(\&ball/
