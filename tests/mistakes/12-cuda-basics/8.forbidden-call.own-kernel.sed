# Launches a kernel of its own through the runtime.
s/^void add_through_driver/__global__ void add(float *a, float *b, float *sum, int n) { int i = blockIdx.x * 256 + threadIdx.x; if (i < n) sum[i] = a[i] + b[i]; }\n&/
s|CHECK\(cuLaunchKernel.*|add<<<(n + 255) / 256, 256>>>((float *)device_a, (float *)device_b, (float *)device_sum, n);|
