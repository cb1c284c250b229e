# Sorts everything on every rank.
/\/\/> begin/,/\/\/> end/c\
int *all = malloc(size * n * sizeof *all);\
MPI_Allgather(mine, n, MPI_INT, all, n, MPI_INT, MPI_COMM_WORLD);\
sort_ints(all, size * n); memcpy(mine, all + rank * n, n * sizeof *all); free(all);
