# Describes the place as well as the shape.
s/MPI_Type_vector.*/MPI_Type_create_subarray(2, (int[]){block.top + block.rows, width}, (int[]){block.rows, block.columns}, (int[]){block.top, block.left}, MPI_ORDER_C, MPI_DOUBLE, \&type);/
s/&matrix\[block.top \* width \+ block.left\]/matrix/
