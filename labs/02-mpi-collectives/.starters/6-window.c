/*
 * Stage 2.6: put and get. One long table is spread over the ranks, n ints in each rank's `table`.
 * So place p of the whole is element p % n on rank p / n.
 *
 * Each rank has `count` places of its own choosing, perhaps none. Their owners do not know which.
 * Every rank calls each function.
 *
 * The rule: puts and gets only, of only the elements concerned. Free the windows that you make.
 */
#include "lab.h"

/* Stores values[i] at place places[i]. No place is named twice, by this rank or any other. */
void put_each(int *table, int n, const int *places, const int *values, int count)
{
    /* Your code goes here. */
}

/* Sets values[i] to what is at place places[i]. */
void get_each(int *table, int n, const int *places, int *values, int count)
{
    /* Your code goes here. */
}
