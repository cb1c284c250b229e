/* Lab 5: the functions that you write, and a few that are supplied. */
#ifndef LAB_H
#define LAB_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/*
 * Supplied: c += a b, where a is m by k, b is k by n and c is m by n. Each is stored row after
 * row with no gaps. Any size may be 0.
 */
void multiply_add(int m, int n, int k, const double *a, const double *b, double *c);

/* The ranks as a grid, or in the last two stages as a cube: a stack of grids (stage 2.4). */
struct grid {
    int rows, columns, layers;
    int row, column, layer; /* where this rank is */
    MPI_Comm my_row;        /* in which a rank's number is its column */
    MPI_Comm my_column;     /* in which it is its row */
    MPI_Comm my_pillar;     /* the same place in every layer; its number is its layer */
};

struct range {
    int first;
    int count;
};

/* Supplied: one of `parts` consecutive shares of `total` indices. The first few get one more. */
static inline struct range share(int total, int parts, int part)
{
    const int each = total / parts, spare = total % parts;
    return (struct range){part * each + (part < spare ? part : spare), each + (part < spare)};
}

/* Supplied: which of those shares has `index`. */
static inline int owner(int total, int parts, int index)
{
    int part = parts - 1;
    while (share(total, parts, part).first > index)
        part--;
    return part;
}

void systolic(int rank, int ranks, int s, const double *a, double *b, double *c);
void cannon(const struct grid *grid, int s, double *a, double *b, double *c);
void fox(const struct grid *grid, int s, double *a, double *b, double *c);
void summa(const struct grid *grid, int m, int n, int k, const double *a, const double *b,
           double *c);
void dns(const struct grid *cube, int s, double *a, double *b, double *c);
void berntsen(const struct grid *cube, int s, double *a, double *b, double *c);

#endif
