# A printf and a device variable are left in the kernel; neither is a leak.
s/^__global__ void add/__device__ int seen;\n&/
s/if \(i < n\)/if (i == 0) printf("n = %d, call %d\\n", n, seen++);\n&/
