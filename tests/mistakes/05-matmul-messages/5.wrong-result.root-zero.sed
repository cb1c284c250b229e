# Broadcasts from column 0 and row 0 in every layer.
s/MPI_DOUBLE, cube->layer, /MPI_DOUBLE, 0, /
