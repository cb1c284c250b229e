# Adds to sums[b], which nobody has cleared.
s/sums\[blockIdx\.x\] = total/sums[blockIdx.x] += total/
