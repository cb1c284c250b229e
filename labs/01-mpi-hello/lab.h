/* Lab 1: the functions that you write, and those that are supplied for you to call. */
#ifndef LAB_H
#define LAB_H

#include <mpi.h>

/* You write these. */
void ping_pong(int *ball, int count, int rallies);
int ring_sum(int value);
void heat_step(double *cells, double *next, int n);

/* Stage 1.3: changes every element of the ball, in a way that only this rank knows. */
void hit(int *ball, int count);

/* Stage 1.5: next[i] becomes the mean of cells[i - 1], cells[i] and cells[i + 1]. */
void update_interior(const double *cells, double *next, int n); /* for i from 2 to n - 1 */
void update_edges(const double *cells, double *next, int n);    /* for i = 1 and i = n */

#endif
