# Right, but neighbouring elements go to different blocks.
s/const int first = .*/const int first = threadIdx.x * gridDim.x + blockIdx.x;/
