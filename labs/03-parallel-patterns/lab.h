/* Lab 3: the functions that you write, and those that are supplied. */
#ifndef LAB_H
#define LAB_H

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static inline int compare_ints(const void *first, const void *second)
{
    const int a = *(const int *)first, b = *(const int *)second;
    return (a > b) - (a < b);
}

/* Supplied: sorts n ints of this rank's own, smallest first. */
static inline void sort_ints(int *items, int n)
{
    qsort(items, (size_t)n, sizeof *items, compare_ints);
}

void odd_even_sort(int *mine, int n);

/* Supplied: computes one row of the picture, which is `width` ints. */
void render_row(int row, int *pixels);

void manage(int rows, int width, int *picture);
void work(int width);

/* Supplied: how many steps the Collatz sequence takes from `start` down to 1. */
int steps_from(int start);

void survey(const int *starts, int n, long *total_out, int *longest_out);

enum {
    BINS = 16
};

/* Supplied: the bin that a value belongs in, from 0 to BINS - 1. */
int bin_of(int value);

void start_mpi(void);
void histogram(const int *values, int n, int *bins);

/* How long one program took on some number of ranks. */
struct sample {
    int ranks;
    double seconds;
};

double speed_up(struct sample one, struct sample many);
double efficiency(struct sample one, struct sample many);
double serial_fraction(struct sample one, struct sample many);
double amdahl(double serial, int ranks);
double gustafson(double serial, int ranks);

#endif
