# Prints the number of the block, which is 0 for all ten.
s/threadIdx\.x/blockIdx.x/
