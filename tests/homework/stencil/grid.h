#ifndef GRID_H
#define GRID_H

// A band of rows, with a ghost row above and below.
struct Grid {
    int rows, columns;
    double *cells;
    Grid(int rows, int columns);
    ~Grid()
    {
        delete[] cells;
    }
    double *operator[](int row)
    {
        return cells + row * columns;
    }
};

double relax(Grid &from, Grid &to);

#endif
