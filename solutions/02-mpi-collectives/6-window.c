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
//> begin

static MPI_Win expose(int *table, int n)
{
    /* The size counts bytes. The unit makes a displacement count ints. */
    MPI_Win window;
    MPI_Win_create(table, n * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    return window;
}
//> end

/* Stores values[i] at place places[i]. No place is named twice, by this rank or any other. */
void put_each(int *table, int n, const int *places, const int *values, int count)
{
    //> begin
    MPI_Win window = expose(table, n);
    MPI_Win_fence(0, window);
    for (int i = 0; i < count; i++)
        MPI_Put(&values[i], 1, MPI_INT, places[i] / n, places[i] % n, 1, MPI_INT, window);
    MPI_Win_fence(0, window); /* only now have the puts landed */
    MPI_Win_free(&window);
    //| /* Your code goes here. */
    //> end
}

/* Sets values[i] to what is at place places[i]. */
void get_each(int *table, int n, const int *places, int *values, int count)
{
    //> begin
    MPI_Win window = expose(table, n);
    MPI_Win_fence(0, window);
    for (int i = 0; i < count; i++)
        MPI_Get(&values[i], 1, MPI_INT, places[i] / n, places[i] % n, 1, MPI_INT, window);
    MPI_Win_fence(0, window); /* only now does `values` hold anything */
    MPI_Win_free(&window);
    //| /* Your code goes here. */
    //> end
}
