#include "common.h"

#include <ranklab/judge.h>

/* The peaks are tried on invented cards, whose size is the number of SMs. */
void rl_judge_prepare(rl_case *c)
{
    const int card[FACTS] = {[SMS] = c->size,
                             [CLOCK_KHZ] = 1000 * rl_random_int(&c->random, 1100, 2500),
                             [MEMORY_KHZ] = 1000 * rl_random_int(&c->random, 1200, 3200),
                             [BUS_BITS] = 64 * rl_random_int(&c->random, 1, 2) * (c->size / 2 + 1)};
    const int lanes = 64 * rl_random_int(&c->random, 1, 2);
    rl_describe(c, "%d SMs of %d lanes at %d kHz, a bus of %d bits at %d kHz", card[SMS], lanes,
                card[CLOCK_KHZ], card[BUS_BITS], card[MEMORY_KHZ]);
    rl_give_ints(c, 0, "card", card, FACTS);
    rl_tell_all(c, "lanes_per_sm", lanes);
    rl_tell_all(c, "failed_on_device_0", true);
    rl_tell_all(c, "noticed_bad_device", false);
    rl_give(c, 0, "truth", RL_INT, FACTS);
    rl_give(c, 0, "reported", RL_INT, FACTS);
    rl_hide(c, "card"); /* it is in the description */
    rl_hide(c, "truth");
    rl_hide(c, "reported");

    rl_tolerate(c, 1e-6);
    *(double *)rl_want(c, 0, "peak_gigaflops", RL_DOUBLE, 1) =
        card[CLOCK_KHZ] * 1e3 * card[SMS] * lanes * 2 / 1e9;
    *(double *)rl_want(c, 0, "peak_gigabytes", RL_DOUBLE, 1) =
        card[MEMORY_KHZ] * 1e3 * 2 * card[BUS_BITS] / 8 / 1e9;
}

void rl_judge_assess(rl_case *c)
{
    static const char *const names[FACTS] = {"sms", "clock_khz", "memory_khz", "bus_bits"};
    const int *truth = rl_answer(c, 0, "truth"), *reported = rl_answer(c, 0, "reported");
    const int *failed = rl_answer(c, 0, "failed_on_device_0");
    const int *noticed = rl_answer(c, 0, "noticed_bad_device");
    if (truth == NULL || reported == NULL || failed == NULL || noticed == NULL || *failed) {
        rl_reject(c, RL_WRONG_RESULT, NULL, NULL,
                  "query_gpu does not return cudaSuccess for device 0, which exists");
        return;
    }
    for (int fact = 0; fact < FACTS; fact++)
        if (reported[fact] != truth[fact])
            rl_reject(c, RL_WRONG_RESULT, NULL, "Keep the values just as CUDA gives them.",
                      "query_gpu sets `%s` to %d, but device 0 has %d", names[fact], reported[fact],
                      truth[fact]);
    if (!*noticed)
        rl_reject(
            c, RL_WRONG_RESULT, NULL,
            "Pass `device` to each call, look at what the call returns, and hand the first "
            "error to your caller.",
            "query_gpu does not return cudaErrorInvalidDevice for a device that is not there");
}
