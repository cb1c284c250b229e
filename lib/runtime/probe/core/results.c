#include "probe/core/results.h"

#include <execinfo.h>
#include <stddef.h>

#if defined(__x86_64__)
static rl_decoder *const own_decoder = rl_decode_x86_64;
#elif defined(__aarch64__)
static rl_decoder *const own_decoder = rl_decode_aarch64;
#else
static rl_decoder *const own_decoder = NULL;
#endif

enum {
    MAX_FRAMES = 32,
    MAX_INSTRUCTIONS = 256 /* over all paths, which also ends a loop that never touches it */
};

static bool follow(rl_decoder *decode, const uint8_t *code, void *const returns[], int *allowance)
{
    static void *const unknown[] = {NULL};
    while (code != NULL && --*allowance > 0) {
        const struct rl_instruction instruction = decode(code);
        switch (instruction.effect) {
        case RL_MAY_READ:
            return false;
        case RL_OVERWRITES:
            return true;
        case RL_GOES_ON:
            code = instruction.next;
            break;
        case RL_BRANCHES:
            if (!follow(decode, instruction.next, returns, allowance))
                return false;
            code = instruction.target;
            break;
        case RL_CALLS: /* an optimiser may keep the result across a function that spares it */
            returns = unknown;
            code = instruction.target;
            break;
        case RL_JUMPS:
            code = instruction.target;
            break;
        case RL_RETURNS:
            code = *returns++;
            break;
        }
    }
    return false;
}

bool rl_is_overwritten(rl_decoder *decode, const uint8_t *code, void *const returns[])
{
    int allowance = MAX_INSTRUCTIONS;
    return follow(decode, code, returns, &allowance);
}

bool rl_result_is_discarded(const void *caller)
{
    void *frames[MAX_FRAMES + 2] = {NULL};
    const int count = backtrace(frames, MAX_FRAMES);
    int own = 0;
    while (own < count && frames[own] != caller)
        own++;
    return own_decoder != NULL && rl_is_overwritten(own_decoder, caller, frames + own + 1);
}
