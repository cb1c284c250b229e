/* Lab 12: the types that the stages share, and the functions that you write. */
#ifndef LAB_H
#define LAB_H

#include <cuda_runtime.h>

/* Stage 12.2: what a GPU says of itself, in the units that CUDA uses. */
struct gpu_facts {
    int sms;        /* streaming multiprocessors */
    int clock_khz;  /* of the SMs */
    int memory_khz; /* of the memory bus */
    int bus_bits;   /* the width of that bus */
};

/* Stage 12.7: a CPU or a GPU, the link between them, and a piece of work. */
struct processor {
    double flops_per_second;
    double bytes_per_second; /* to and from its own memory */
};

struct link {
    double latency; /* in seconds, for each copy */
    double bytes_per_second;
};

struct job {
    double flops;     /* in one pass */
    double bytes;     /* read and written in one pass */
    double bytes_in;  /* copied to the GPU before the first pass */
    double bytes_out; /* copied back after the last */
};

/* You write these. */
cudaError_t query_gpu(int device, struct gpu_facts *facts);
double peak_gigaflops(struct gpu_facts facts, int lanes_per_sm);
double peak_gigabytes(struct gpu_facts facts);

void vector_add(const float *a, const float *b, float *sum, int n);
void scale(float *values, float factor, int n);
__global__ void saxpy_cyclic(float a, const float *x, float *y, int n);
void mirror(const float *in, float *out, int width, int height);

double pass_seconds(struct processor processor, struct job job);
double offload_seconds(struct processor gpu, struct link link, struct job job, int passes);
int break_even_passes(struct processor cpu, struct processor gpu, struct link link, struct job job);

void add_through_driver(const char *ptx, const float *a, const float *b, float *sum, int n);

#endif
