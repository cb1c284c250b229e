# Steps by the size of a block, so blocks repeat the work of others.
s/stride = gridDim\.x \* blockDim\.x/stride = blockDim.x/
