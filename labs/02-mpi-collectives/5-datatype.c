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

void send_block(const double *matrix, int width, struct block block, int destination)
{
    /* Your code goes here. */
}

void receive_block(double *matrix, int width, struct block block, int source)
{
    /* Your code goes here. */
}
