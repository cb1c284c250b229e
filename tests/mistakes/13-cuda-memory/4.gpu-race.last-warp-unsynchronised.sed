# Trusts the last warp to move in step.
s/^        __syncthreads\(\);/if (half > WARP) __syncthreads();/
s/__shared__ int/__shared__ volatile int/
s/partial\[t\] \+= /partial[t] = partial[t] + /
