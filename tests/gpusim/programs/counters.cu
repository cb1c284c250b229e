/* Kernels whose counts can be worked out by hand. */
#include "scenario.cuh"

template <class T> __global__ void gather(const T *in, T *out, int stride, int shift)
{
    const T value = in[threadIdx.x * stride + shift]; // <gather>
    out[threadIdx.x] = value;                         // <scatter>
}

SCENARIO(sectors)
{
    int *in = counting(4096), *out = counting(4096);
    gather<<<1, 64>>>(in, out, 1, 0);
    gather<<<1, 64>>>(in, out, 1, 1);
    gather<<<1, 64>>>(in, out, 8, 0);
    gather<<<1, 64>>>(in, out, 0, 0);
    gather<<<1, 32>>>((int4 *)in, (int4 *)out, 1, 0);
}

namespace tiles
{
template <class T, int WIDTH> __global__ void read_column(T *out)
{
    __shared__ T tile[32][WIDTH];
    tile[threadIdx.y][threadIdx.x] = threadIdx.x;
    __syncthreads();                                                      // <barrier>
    out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // <column>
}
} // namespace tiles

SCENARIO(unpadded)
{
    tiles::read_column<int, 32><<<1, dim3(32, 32)>>>(counting(1024));
}

SCENARIO(padded)
{
    tiles::read_column<int, 33><<<1, dim3(32, 32)>>>(counting(1024));
    tiles::read_column<double, 33><<<1, dim3(32, 32)>>>(counting<double>(1024));
}

static __global__ void branch(int *out, int group)
{
    __shared__ int common;
    if (threadIdx.x < 32)
        common = group;
    __syncthreads();
    if (threadIdx.x / common % 2 == 0) // <branch>
        out[blockIdx.x * 128 + threadIdx.x] = 1;
}

SCENARIO(by_thread)
{
    branch<<<3, 128>>>(counting(384), 1);
}

SCENARIO(by_warp)
{
    branch<<<3, 128>>>(counting(384), 32);
}
