# Right, with an unbroken run for each thread.
s/for \(int i = blockIdx.*/for (int share = n \/ (gridDim.x * THREADS) + 1, first = (blockIdx.x * THREADS + t) * share, i = first; i < n \&\& i < first + share; i++)/
