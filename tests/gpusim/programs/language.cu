/* Correct programs that use what a first textbook does. Each checks its own results. */
#include "scenario.cuh"

__global__ void number_threads(int *out)
{
    const dim3 size = blockDim;
    const uint3 t = threadIdx;
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const int i = ((block * size.z + t.z) * size.y + t.y) * size.x + t.x;
    out[i] += 1000 * i + warpSize;
}

SCENARIO(three_dimensions)
{
    int *out = counting(24 * 105);
    number_threads<<<dim3(2, 3, 4), dim3(7, 5, 3)>>>(out);
    for (int i = 0; i < 24 * 105; i++)
        CHECK(at(out, i) == 1001 * i + 32);
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total = 5;
__device__ int *total_pointer = &total;
__managed__ int visits = 100;

__global__ void use_spaces(int *data)
{
    extern __shared__ int dynamic[];
    int local[8];
    for (int i = 0; i < 8; i++)
        local[i] = data[i] * weights[i % 4];
    dynamic[threadIdx.x] = local[threadIdx.x % 8];
    __syncthreads();
    atomicAdd(total_pointer, dynamic[blockDim.x - 1 - threadIdx.x]);
    atomicAdd(&visits, 1);
}

SCENARIO(memory_spaces)
{
    const int ten = 10;
    int sum;
    CHECK(cudaMemcpyToSymbol(weights, &ten, sizeof ten, sizeof(int)) == cudaSuccess);
    visits++;
    use_spaces<<<1, 8, 8 * sizeof(int)>>>(counting(8));
    CHECK(cudaMemcpyFromSymbol(&sum, total, sizeof sum) == cudaSuccess);
    CHECK(sum == 5 + (0 + 4) + 10 * (1 + 5) + 3 * (2 + 6) + 4 * (3 + 7));
    CHECK(visits == 109);
}

struct Padded {
    char tag;
    double value;
    short parts[3];
};

__host__ __device__ __attribute__((noinline)) Padded grown(Padded p, int depth)
{
    p.value += p.parts[depth % 3] + p.tag;
    return depth == 0 ? p : depth % 2 ? grown(grown(p, depth - 1), depth / 2) : grown(p, depth - 1);
}

struct Shape {
    __device__ virtual int area(int size) const
    {
        return size * size;
    }
};

struct Triangle : Shape {
    __device__ int area(int size) const override
    {
        return size * size / 2;
    }
};

__global__ void call_functions(double *out, Padded p)
{
    const Shape square;
    const Triangle triangle;
    const Shape *volatile shape = threadIdx.x % 3 ? &square : &triangle;
    out[threadIdx.x] = grown(p, threadIdx.x % 7).value + shape->area(threadIdx.x);
}

SCENARIO(calls)
{
    const Padded p = {-3, 0.5, {10, -200, 3000}};
    double *out = counting<double>(40);
    call_functions<<<1, 40>>>(out, p);
    for (int i = 0; i < 40; i++)
        CHECK(at(out, i) == grown(p, i % 7).value + (i % 3 ? i * i : i * i / 2));
}

__host__ __device__ int wander(int n)
{
    int steps = 0;
    for (int round = 0; round < n % 5; round++) {
        for (int x = n + round; x > 1; steps++) {
            if (x == 40)
                goto done;
            if (x % 17 == 3)
                break;
            x = x % 2 ? 3 * x + 1 : x / 2;
        }
        switch (steps % 6) {
        case 0:
            continue;
        case 1:
            steps += 7;
            break;
        case 2:
            return -steps;
        case 4:
            steps *= 2;
            break;
        }
    }
done:
    return steps;
}

__global__ void wander_and_meet(int *out, unsigned *masks)
{
    out[threadIdx.x] = wander(threadIdx.x);
    masks[threadIdx.x] = __activemask();
}

SCENARIO(control_flow)
{
    int *out = counting(256);
    unsigned *masks = counting<unsigned>(256);
    wander_and_meet<<<1, 256>>>(out, masks);
    for (int i = 0; i < 256; i++)
        CHECK(at(out, i) == wander(i) && at(masks, i) == ~0u);
}

__global__ void swizzle(float4 *data, uchar4 *pixels)
{
    const float4 v = data[threadIdx.x];
    const uchar4 p = pixels[threadIdx.x];
    data[threadIdx.x] = make_float4(v.w, v.z, v.y, v.x);
    pixels[threadIdx.x] = make_uchar4(p.y, p.x + p.w, 255 - p.z, p.x);
}

SCENARIO(vectors)
{
    float *data = counting<float>(128);
    unsigned char *pixels = counting<unsigned char>(128);
    swizzle<<<1, 32>>>((float4 *)data, (uchar4 *)pixels);
    for (int i = 0; i < 128; i++)
        CHECK(at(data, i) == (i ^ 3));
    for (int i = 0; i < 128; i += 4) {
        const uchar4 p = at((uchar4 *)pixels, i / 4);
        CHECK(p.x == i + 1 && p.y == 2 * i + 3 && p.z == 253 - i && p.w == i);
    }
}

__global__ void update_atomically(int *s, unsigned *u, unsigned long long *wide, float *f,
                                  double *d)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&s[0], i);
    atomicSub(&s[1], 2);
    atomicMin(&s[2], 7 - i);
    atomicMax(&s[3], i - 50);
    atomicOr(&s[4], 1 << i % 9);
    atomicAnd(&s[5], ~(i & 1));
    atomicXor(&s[6], i * i);
    atomicAdd(&s[8], atomicExch(&s[7], 1));
    atomicAdd(&s[10], atomicCAS(&s[9], 9, -1) == 9);
    atomicInc(&u[0], 6);
    atomicDec(&u[1], 6);
    atomicMax(&u[2], (unsigned)-i);
    atomicAdd(wide, 1ull << 33);
    atomicAdd(f, 0.5f);
    atomicAdd(d, 0.25);
}

SCENARIO(atomics)
{
    int *s = counting(11), squares = 6;
    unsigned *u = counting<unsigned>(3);
    unsigned long long *wide = counting<unsigned long long>(1);
    float *f = counting<float>(1);
    double *d = counting<double>(1);
    update_atomically<<<2, 50>>>(s, u, wide, f, d);
    for (int i = 0; i < 100; i++)
        squares ^= i * i;
    const int expected[] = {4950, -199, -92, 49, 511, 4, squares, 1, 8 + 7 + 99, -1, 11};
    for (int i = 0; i < 11; i++)
        CHECK(at(s, i) == expected[i]);
    CHECK(at(u, 0) == 100 % 7 && at(u, 1) == (701 - 100) % 7 && at(u, 2) == ~0u);
    CHECK(at(wide) == 100ull << 33 && at(f) == 50 && at(d) == 25);
}

__global__ void shuffle(double *out, int by, int width)
{
    const int lane = threadIdx.x;
    out[lane] = __shfl_sync(~0u, lane, by + lane / 2, width);
    out[32 + lane] = __shfl_up_sync(~0u, (float)lane, by, width);
    out[64 + lane] = __shfl_down_sync(~0u, lane + 0.1, by, width);
    out[96 + lane] = __shfl_xor_sync(~0u, (long long)lane << 35, by % width, width) >> 35;
}

SCENARIO(shuffles)
{
    double *out = counting<double>(128);
    for (int width = 2; width <= 32; width *= 2) {
        for (int by = 0; by < 32; by += 3) {
            shuffle<<<1, 32>>>(out, by, width);
            for (int lane = 0; lane < 32; lane++) {
                const int place = lane % width;
                CHECK(at(out, lane) == lane - place + (by + lane / 2) % width);
                CHECK(at(out, 32 + lane) == (place >= by ? lane - by : lane));
                CHECK(at(out, 64 + lane) == (place + by < width ? lane + by : lane) + 0.1);
                CHECK(at(out, 96 + lane) == (lane ^ by % width));
            }
        }
    }
}

__global__ void vote(unsigned *out)
{
    const int t = threadIdx.x;
    out += 4 * t;
    out[0] = __ballot_sync(~0u, t % 4 == 0 && t < 40);
    out[1] = __all_sync(~0u, t < 50) + 2 * __any_sync(~0u, t == 50) + 4 * __uni_sync(~0u, t > 50);
    out[2] = __syncthreads_count(t % 3 == 0);
    out[3] =
        __syncthreads_and(t < 63) + 2 * __syncthreads_or(t == 63) + 4 * __syncthreads_and(t < 64);
}

SCENARIO(votes)
{
    unsigned *out = counting<unsigned>(256);
    vote<<<1, 64>>>(out);
    for (int t = 0; t < 64; t++) {
        const uint4 got = at((uint4 *)out, t);
        CHECK(got.x == (t < 32 ? 0x11111111 : 0x11) && got.y == (t < 32 ? 5 : 2));
        CHECK(got.z == 22 && got.w == 6);
    }
}

__global__ void speak(long long big)
{
    printf("%d|%5.2f|%-4s|%c|%lld|%#x|%.2s|100%%\n", (int)threadIdx.x - 1, 1.5f, "ab", 'z', big,
           255, "xyz");
}

SCENARIO(printing)
{
    speak<<<1, 2>>>(1ll << 40);
    printf("launched\n");
    cudaDeviceSynchronize();
}
