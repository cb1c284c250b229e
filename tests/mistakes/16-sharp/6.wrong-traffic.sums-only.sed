# Has the hosts do min and max.
s/ \|\| op == MPI_MIN \|\| op == MPI_MAX//
