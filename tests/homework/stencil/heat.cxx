// Heat spreading on a cylinder. Usage: heat N STEPS, where the ranks divide N.
#include "grid.h"
#include "mpi.h"
#include <iostream>
#include <string>
using namespace std;

void exchange_ghosts(Grid &grid, int rank, int size)
{
    int up = (rank + size - 1) % size, down = (rank + 1) % size, n = grid.columns;
    MPI_Request requests[4];
    MPI_Irecv(grid[0], n, MPI_DOUBLE, up, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(grid[grid.rows + 1], n, MPI_DOUBLE, down, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(grid[grid.rows], n, MPI_DOUBLE, down, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(grid[1], n, MPI_DOUBLE, (rank + size - 1) % size, 1, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char *argv[])
{
    int rank, size, n = stoi(argv[1]), steps = stoi(argv[2]);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    Grid a(n / size, n), b(n / size, n);
    if (rank == 0)
        a[1][n / 2] = 1024;
    double heat = 0, total = 0;
    for (int step = 0; step < steps; step++) {
        exchange_ghosts(a, rank, size);
        heat = relax(a, b);
        swap(a.cells, b.cells);
    }
    MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        cout << "heat " << total << endl;
    MPI_Finalize();
    return 0;
}
