/*
 * Stage 2.5: strided block. A matrix is stored row after row, `width` doubles to a row, so
 * element (i, j) is matrix[i * width + j]. Move a rectangular block of it to another rank.
 *
 * One rank calls send_block while another calls receive_block. The two blocks have the same
 * shape, but their places and the two matrices' widths differ. `struct block` is in lab.h.
 *
 * The rule: one message, straight from matrix to matrix, described by a datatype at each end.
 * Free the datatypes that you make.
 */
#include "lab.h"
//> begin

static MPI_Datatype block_type(int width, struct block block)
{
    MPI_Datatype type;
    MPI_Type_vector(block.rows, block.columns, width, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}
//> end

void send_block(const double *matrix, int width, struct block block, int destination)
{
    //> begin
    /* The type gives the shape, and the address says where it starts. */
    MPI_Datatype type = block_type(width, block);
    MPI_Send(&matrix[block.top * width + block.left], 1, type, destination, 0, MPI_COMM_WORLD);
    MPI_Type_free(&type);
    //| /* Your code goes here. */
    //> end
}

void receive_block(double *matrix, int width, struct block block, int source)
{
    //> begin
    MPI_Datatype type = block_type(width, block);
    MPI_Recv(&matrix[block.top * width + block.left], 1, type, source, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    //| /* Your code goes here. */
    //> end
}
