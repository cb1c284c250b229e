/* Times GPU work with events, since a launch returns before its kernel has run. */
#ifndef TESTS_GPU_TIMER_H
#define TESTS_GPU_TIMER_H

#include "buffer.h"

#include <algorithm>

template <typename Work> double seconds_for(Work work)
{
    cudaEvent_t start, stop;
    CUDA(cudaEventCreate(&start));
    CUDA(cudaEventCreate(&stop));
    CUDA(cudaEventRecord(start));
    work();
    CUDA(cudaEventRecord(stop));
    CUDA(cudaGetLastError());
    CUDA(cudaEventSynchronize(stop));
    float milliseconds;
    CUDA(cudaEventElapsedTime(&milliseconds, start, stop));
    CUDA(cudaEventDestroy(start));
    CUDA(cudaEventDestroy(stop));
    return milliseconds / 1e3;
}

inline double quantile(std::vector<double> samples, double fraction)
{
    std::sort(samples.begin(), samples.end());
    return samples[(size_t)(fraction * (samples.size() - 1))];
}

inline double median(const std::vector<double> &samples)
{
    return quantile(samples, 0.5);
}

#endif
