# The first threads load the extra inputs in a statement of their own.
s/j < THREADS \+ 2 \* RADIUS; j/j < THREADS; j/
s/__syncthreads\(\);/if (t < 2 * RADIUS \&\& start + THREADS + t < n + 2 * RADIUS) tile[THREADS + t] = in[start + THREADS + t]; &/
