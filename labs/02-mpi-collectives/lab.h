/* Lab 2: the functions that you write. */
#ifndef LAB_H
#define LAB_H

#include <mpi.h>

/* How many of n items a rank holds. The first n % size ranks hold one more than the rest. */
static inline int share_of(int n, int size, int rank)
{
    return n / size + (rank < n % size ? 1 : 0);
}

void scatter_block(const int *all, int n, int *mine);
void gather_cyclic(const int *mine, int n, int *all);

void centre(double *samples, int count, double *peak);

void tree_broadcast(int *data, int count, int root);

void make_grid(int columns, MPI_Comm *row, MPI_Comm *column);

struct block {
    int top;  /* its first row */
    int left; /* its first column */
    int rows;
    int columns;
};

void send_block(const double *matrix, int width, struct block block, int destination);
void receive_block(double *matrix, int width, struct block block, int source);

void put_each(int *table, int n, const int *places, const int *values, int count);
void get_each(int *table, int n, const int *places, int *values, int count);

#endif
