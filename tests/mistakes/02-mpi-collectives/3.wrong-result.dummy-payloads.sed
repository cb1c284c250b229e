# The right tree, carrying zeros.
s/MPI_Send\(data/MPI_Send(zeros/
s/^ +const int place/static int zeros[20000]; &/
