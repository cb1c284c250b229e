# Starts without a fence.
/MPI_Win_fence\(0, window\);$/d
