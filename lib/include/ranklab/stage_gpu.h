/* For a driver written in CUDA: copies of a case's arrays in device memory. */
#ifndef RANKLAB_STAGE_GPU_H
#define RANKLAB_STAGE_GPU_H

#include <cuda_runtime.h>
#include <ranklab/stage.h>
#include <stdio.h>
#include <stdlib.h>

/* Not exit(), which inside a case is taken for the student's own call. */
static inline void rl_require_cuda(cudaError_t error, const char *doing)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "CUDA reports an error while %s: %s\n", doing, cudaGetErrorString(error));
    fflush(NULL);
    _Exit(EXIT_FAILURE);
}

static inline void rl_await_kernels(void)
{
    rl_require_cuda(cudaGetLastError(), "launching the kernel");
    rl_require_cuda(cudaDeviceSynchronize(), "running the kernel");
}

/* Room for an answer is copied in too, so that what a kernel leaves out shows as never set. */
template <typename T, rl_type type> class rl_device_array
{
  public:
    T *device;
    const int count;

    explicit rl_device_array(const char *name)
        : count((int)rl_count(name)), host((T *)rl_array(name, type))
    {
        rl_require_cuda(cudaMalloc((void **)&device, count * sizeof(T)), "allocating an array");
        rl_require_cuda(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice),
                        "copying an array to the device");
    }

    rl_device_array(const rl_device_array &) = delete;

    ~rl_device_array()
    {
        rl_require_cuda(cudaFree(device), "freeing an array");
    }

    /* Waits for the kernels, and makes what they wrote the case's answer. */
    void hand_back() const
    {
        rl_await_kernels();
        rl_require_cuda(cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost),
                        "copying an answer to the host");
    }

  private:
    T *const host;
};

typedef rl_device_array<int, RL_INT> rl_device_ints;
typedef rl_device_array<float, RL_FLOAT> rl_device_floats;

static inline int rl_blocks_for(int items, int items_per_block)
{
    return (items + items_per_block - 1) / items_per_block;
}

#endif
