# Reads the tile without waiting for it to be filled.
/__syncthreads/d
