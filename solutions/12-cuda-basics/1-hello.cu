/*
 * Stage 12.1: hello. Write a whole CUDA program in which ten GPU threads each print one line,
 *
 *     hello from thread 7
 *
 * with their own numbers, 0 to 9. The lines may come in any order.
 */
#include <stdio.h>

//> begin
__global__ void hello(void)
{
    printf("hello from thread %u\n", threadIdx.x);
}
//| /* Your kernel goes here. */
//> end

int main(void)
{
    //> begin
    hello<<<1, 10>>>();
    /* A launch returns at once. Without this wait the program would end before the kernel ran. */
    const cudaError_t error = cudaDeviceSynchronize();
    return error == cudaSuccess ? 0 : 1;
    //| /* Launch it here, and wait for it. */
    //| return 0;
    //> end
}
