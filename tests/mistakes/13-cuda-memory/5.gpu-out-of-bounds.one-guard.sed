# Tests only the first of the four loads.
s/if \(i < n\)/if (start + threadIdx.x < n)/
