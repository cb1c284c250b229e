# Waits for the whole device.
s/^    cudaStreamSynchronize\(stream\)/cudaDeviceSynchronize()/
