# Broadcasts B instead of rolling it.
s/multiply_add\(s, s, s, shared, b, c\);/static double all[3 * 900];\n MPI_Allgather(b, s * s, MPI_DOUBLE, all, s * s, MPI_DOUBLE, grid->my_column);\n multiply_add(s, s, s, shared, all + turn * s * s, c);/
s/if \(step \+ 1 < q\)/if (0)/
