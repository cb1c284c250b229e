/* Device arrays and error checks for the tests and benchmarks in this folder. */
#ifndef TESTS_GPU_BUFFER_H
#define TESTS_GPU_BUFFER_H

#include <cuda_runtime.h>
#include <random>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)
#define CUDA(call) require_success(call, __FILE__, __LINE__)

inline void require(bool holds, const char *what, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(EXIT_FAILURE);
}

inline void require_success(cudaError_t error, const char *file, int line)
{
    require(error == cudaSuccess, cudaGetErrorString(error), file, line);
}

/* Whole numbers, so that a float result is exact whatever the order of its additions. */
template <typename T>
std::vector<T> random_values(std::mt19937 &random, size_t n, int low, int high)
{
    std::uniform_int_distribution<int> pick(low, high);
    std::vector<T> values(n);
    for (T &value : values)
        value = (T)pick(random);
    return values;
}

template <typename T> struct buffer {
    T *device = nullptr;
    const size_t count;

    explicit buffer(size_t n) : count(n)
    {
        CUDA(cudaMalloc(&device, n * sizeof(T)));
        poison();
    }

    explicit buffer(const std::vector<T> &values) : buffer(values.size())
    {
        if (count > 0)
            CUDA(cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }

    buffer(const buffer &) = delete;

    ~buffer()
    {
        CUDA(cudaFree(device));
    }

    /* As a float this is NaN, which equals nothing, so an element that is never written shows. */
    void poison() const
    {
        if (count > 0)
            CUDA(cudaMemset(device, 0xff, count * sizeof(T)));
    }

    std::vector<T> fetch() const
    {
        std::vector<T> values(count);
        CUDA(cudaDeviceSynchronize());
        if (count > 0)
            CUDA(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }
};

#endif
