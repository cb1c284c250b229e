# Mends only the get.
s/^    cudaStreamSynchronize\(stream\)/cudaStreamSynchronize(0)/
