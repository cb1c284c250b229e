/*
 * Stage 2.4: process grid. The ranks stand in a grid with `columns` columns, filled row by row.
 * With 6 ranks and 3 columns:
 *
 *     0  1  2
 *     3  4  5
 *
 * Set *row to a new communicator of the ranks in this rank's row, numbered from left to right,
 * and *column to one of the ranks in its column, numbered from top to bottom. `columns` divides
 * the number of ranks. The caller uses both communicators, and frees them.
 */
#include "lab.h"

void make_grid(int columns, MPI_Comm *row, MPI_Comm *column)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    //> begin
    const int my_row = rank / columns;
    const int my_column = rank % columns;

    /* A row's ranks share a row number, and their column numbers put them in order. */
    MPI_Comm_split(MPI_COMM_WORLD, my_row, my_column, row);
    MPI_Comm_split(MPI_COMM_WORLD, my_column, my_row, column);
    //| /* Your code goes here. */
    //> end
}
