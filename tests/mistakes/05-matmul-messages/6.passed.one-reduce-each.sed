# Reduces to each layer in turn.
s/MPI_Reduce_scatter_block.*/for (int l = 0; l < q; l++) MPI_Reduce(partial + l * s * w, c, s * w, MPI_DOUBLE, MPI_SUM, l, cube->my_pillar);/
