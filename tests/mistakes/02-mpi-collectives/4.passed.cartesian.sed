# Lets MPI lay out the grid.
/\/\/> begin/,/\/\/> end/c\
int size;\
MPI_Comm grid;\
MPI_Comm_size(MPI_COMM_WORLD, &size);\
MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){size / columns, columns}, (int[]){0, 0}, 0, &grid);\
MPI_Cart_sub(grid, (int[]){0, 1}, row);\
MPI_Cart_sub(grid, (int[]){1, 0}, column);\
MPI_Comm_free(&grid);
