#include "../lab.h"
#include "common.h"

#include <ranklab/stage_gpu.h>

static void ask_for_the_truth(int *truth)
{
    const cudaDeviceAttr attributes[FACTS] = {cudaDevAttrMultiProcessorCount, cudaDevAttrClockRate,
                                              cudaDevAttrMemoryClockRate,
                                              cudaDevAttrGlobalMemoryBusWidth};
    for (int fact = 0; fact < FACTS; fact++)
        rl_require_cuda(cudaDeviceGetAttribute(&truth[fact], attributes[fact], 0),
                        "asking about the device");
}

static void try_queries(void)
{
    struct gpu_facts facts = {};
    int *reported = rl_ints("reported");
    *rl_ints("failed_on_device_0") = query_gpu(0, &facts) != cudaSuccess;
    reported[SMS] = facts.sms;
    reported[CLOCK_KHZ] = facts.clock_khz;
    reported[MEMORY_KHZ] = facts.memory_khz;
    reported[BUS_BITS] = facts.bus_bits;

    int devices;
    rl_require_cuda(cudaGetDeviceCount(&devices), "counting the devices");
    *rl_ints("noticed_bad_device") = query_gpu(devices, &facts) == cudaErrorInvalidDevice;
    (void)cudaGetLastError(); /* that failure was meant */
}

int main(void)
{
    while (rl_next_case()) {
        ask_for_the_truth(rl_ints("truth"));
        try_queries();
        const int *card = rl_ints("card");
        const struct gpu_facts facts = {card[SMS], card[CLOCK_KHZ], card[MEMORY_KHZ],
                                        card[BUS_BITS]};
        *rl_doubles("peak_gigaflops") = peak_gigaflops(facts, rl_int("lanes_per_sm"));
        *rl_doubles("peak_gigabytes") = peak_gigabytes(facts);
    }
    return 0;
}
