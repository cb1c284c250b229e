# Blocks still start THREADS apart.
s/blockIdx\.x \* THREADS \* ITEMS_PER_THREAD/blockIdx.x * THREADS/
