# The right block, through a copy.
s/MPI_Send.*/double copy[block.rows][block.columns]; for (int i = 0; i < block.rows; i++) for (int j = 0; j < block.columns; j++) copy[i][j] = matrix[(block.top + i) * width + block.left + j]; MPI_Send(copy, block.rows * block.columns, MPI_DOUBLE, destination, 0, MPI_COMM_WORLD);/
