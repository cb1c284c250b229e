/* Times rl_cuda_sum beside CUB's DeviceReduce::Sum on the same array, in interleaved pairs. */
#include "host.h"
#include "timer.h"

#include <cub/device/device_reduce.cuh>
#include <ranklab/cuda.h>

static const int ELEMENTS = 1 << 28;
static const int WARM_UP_PAIRS = 20, PAIRS = 201;
static const double TARGET = 0.97;

static void print_row(const char *name, const std::vector<double> &seconds)
{
    printf("  %-24s %8.1f us %7.0f GB/s\n", name, median(seconds) * 1e6,
           ELEMENTS * sizeof(int) / median(seconds) / 1e9);
}

int main(void)
{
    std::mt19937 random(std::random_device{}());
    /* Small enough that no partial sum overflows, which would be undefined in CUB's ints. */
    const auto values = random_values<int>(random, ELEMENTS, -999, 999);
    const int expected = host_sum(values);
    const buffer<int> in(values), total(1);

    /* CUB's working space is allocated once, outside the timing. */
    size_t room = 0;
    CUDA(cub::DeviceReduce::Sum(nullptr, room, in.device, total.device, ELEMENTS));
    const buffer<char> workspace(room);

    const auto timed = [&](bool is_ours) {
        total.poison();
        const double seconds = seconds_for([&] {
            CUDA(is_ours ? rl_cuda_sum(in.device, ELEMENTS, total.device, 0)
                         : cub::DeviceReduce::Sum(workspace.device, room, in.device, total.device,
                                                  ELEMENTS));
        });
        REQUIRE(total.fetch()[0] == expected);
        return seconds;
    };

    std::vector<double> ours, theirs, ratios;
    for (int pair = -WARM_UP_PAIRS; pair < PAIRS; pair++) {
        const bool ours_first = pair % 2 == 0;
        const double first = timed(ours_first), second = timed(!ours_first);
        if (pair < 0)
            continue;
        ours.push_back(ours_first ? first : second);
        theirs.push_back(ours_first ? second : first);
        ratios.push_back(theirs.back() / ours.back());
    }

    printf("Sum of 2^28 ints, median of %d interleaved pairs\n", PAIRS);
    print_row("rl_cuda_sum", ours);
    print_row("cub::DeviceReduce::Sum", theirs);
    const bool met = median(ratios) >= TARGET;
    printf("  ratio %.3f (quartiles %.3f to %.3f; above 1, ours is faster): target %.2f %s\n",
           median(ratios), quantile(ratios, 0.25), quantile(ratios, 0.75), TARGET,
           met ? "met" : "MISSED");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
