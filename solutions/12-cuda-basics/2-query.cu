/*
 * Stage 12.2: ask the device. Find out what a GPU is made of, and work out the most that it can do.
 * All three functions run on the host. `struct gpu_facts` is in lab.h.
 */
#include "lab.h"

/* Fills in *facts. Returns cudaSuccess, or the error of the first CUDA call that fails. */
cudaError_t query_gpu(int device, struct gpu_facts *facts)
{
    //> begin
    cudaError_t error = cudaDeviceGetAttribute(&facts->sms, cudaDevAttrMultiProcessorCount, device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&facts->clock_khz, cudaDevAttrClockRate, device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&facts->memory_khz, cudaDevAttrMemoryClockRate, device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&facts->bus_bits, cudaDevAttrGlobalMemoryBusWidth, device);
    return error;
    //| /* Your code goes here. */
    //| return cudaSuccess;
    //> end
}

/* Billions of floating-point operations a second. Each lane does two in every clock cycle. */
double peak_gigaflops(struct gpu_facts facts, int lanes_per_sm)
{
    //> begin
    /* The 2.0 comes first, so that the whole product is a double: as an int it would overflow. */
    return 2.0 * facts.sms * lanes_per_sm * facts.clock_khz / 1e6;
    //| /* Your code goes here. */
    //| return 0;
    //> end
}

/* Billions of bytes a second. The bus carries its full width twice in every memory clock cycle. */
double peak_gigabytes(struct gpu_facts facts)
{
    //> begin
    return 2.0 * facts.memory_khz * facts.bus_bits / 8 / 1e6;
    //| /* Your code goes here. */
    //| return 0;
    //> end
}
