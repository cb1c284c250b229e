/* Prints one line: which GPU the tests will use, or, with a failing status, why there is none. */
#include <cuda_runtime.h>
#include <stdio.h>

int main(void)
{
    cudaDeviceProp card;
    const cudaError_t error = cudaGetDeviceProperties(&card, 0);
    if (error != cudaSuccess) {
        printf("no usable GPU: %s\n", cudaGetErrorName(error));
        return 1;
    }
    printf("%s, compute capability %d.%d, %d SMs, CUDA %d.%d\n", card.name, card.major, card.minor,
           card.multiProcessorCount, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    return 0;
}
