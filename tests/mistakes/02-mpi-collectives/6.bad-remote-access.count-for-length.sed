# Moves `count` elements in each put.
/MPI_Put/s/ 1, / count, /g
