# Has each owner broadcast its strip.
s/if \(step > 0\)/static double strip[2000];\n memcpy(strip, b, s * n * sizeof *b);\n MPI_Bcast(strip, s * n, MPI_DOUBLE, step, MPI_COMM_WORLD);\n if (0)/
s/a \+ origin \* s \* s, b, c/a + (step + 0 * origin) * s * s, strip, c/
