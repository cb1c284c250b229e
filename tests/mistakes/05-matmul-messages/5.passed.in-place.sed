# Sums in place.
s/a, b, product\)/a, b, c)/
s/MPI_Reduce\(product,/MPI_Reduce(cube->layer == 0 ? MPI_IN_PLACE : c,/
