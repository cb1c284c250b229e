# Keeps its rows of its own layer's result.
s/MPI_Reduce_scatter_block.*/memcpy(c, partial + cube->layer * s * w, s * w * sizeof *c);/
