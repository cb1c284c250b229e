# No barrier between the levels.
/^        __syncthreads/d
