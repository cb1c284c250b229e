# Reads the warps' sums without waiting for them.
/__syncthreads/d
