# Gives the whole sum to every layer.
s/MPI_Reduce_scatter_block.*/MPI_Allreduce(MPI_IN_PLACE, partial, w * w, MPI_DOUBLE, MPI_SUM, cube->my_pillar);\n memcpy(c, partial + cube->layer * s * w, s * w * sizeof *c);/
