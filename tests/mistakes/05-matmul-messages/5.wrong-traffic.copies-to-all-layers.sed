# Broadcasts A up the pillars.
s/lift\(cube, a.*/MPI_Bcast(a, s * s, MPI_DOUBLE, 0, cube->my_pillar);/
