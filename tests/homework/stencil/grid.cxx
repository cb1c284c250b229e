#include "grid.h"

Grid::Grid(int rows, int columns) : rows(rows), columns(columns)
{
    cells = new double[(rows + 2) * columns]();
}

// One sweep of Jacobi's method. Returns the heat in the band.
double relax(Grid &from, Grid &to)
{
    double heat = 0;
    for (int i = 1; i <= from.rows; i++)
        for (int j = 1; j < from.columns - 1; j++) {
            to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
            heat += to[i][j];
        }
    return heat;
}
