# Two blocks of five, numbered across the grid.
s/threadIdx\.x/blockIdx.x * blockDim.x + threadIdx.x/
s/<<<1, 10>>>/<<<2, 5>>>/
