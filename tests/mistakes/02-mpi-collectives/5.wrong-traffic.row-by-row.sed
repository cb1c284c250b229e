# The right block, in a message for each row.
s/MPI_Type_vector\(block.rows/MPI_Type_vector(1/
s/(MPI_Send|MPI_Recv)\(&matrix\[block.top/for (int i = 0; i < block.rows; i++) \1(\&matrix[(block.top + i)/
