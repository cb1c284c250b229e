# The right peak, collected by messages.
s/^ +MPI_Reduce.*/int size; MPI_Comm_size(MPI_COMM_WORLD, \&size); if (peak == NULL) MPI_Send(\&own_peak, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD); else for (*peak = own_peak; --size > 0; *peak = own_peak > *peak ? own_peak : *peak) MPI_Recv(\&own_peak, 1, MPI_DOUBLE, size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);/
