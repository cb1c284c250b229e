# An unbroken run for each block, dealt cyclically within it.
s/for \(int i = first; i < n; i \+= stride\)/for (int run = (n + gridDim.x - 1) \/ gridDim.x, i = blockIdx.x * run + threadIdx.x; i < n \&\& i < (blockIdx.x + 1) * run; i += blockDim.x)/
