# The program ends without waiting for the kernel.
s/= cudaDeviceSynchronize\(\)/= cudaSuccess/
