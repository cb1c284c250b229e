# Puts all n threads in one block.
s/<<<blocks, threads>>>/<<<1, n>>>/
