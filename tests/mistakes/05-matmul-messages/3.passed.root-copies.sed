# The root copies its block into the spare one.
s/double \*shared = .*/double *shared = memcpy(received, a, s * s * sizeof *a);/
