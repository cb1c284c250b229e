/* What one machine instruction does to the register that holds an int which a call has returned. */
#ifndef RL_PROBE_CORE_INSTRUCTIONS_H
#define RL_PROBE_CORE_INSTRUCTIONS_H

#include <stdint.h>

enum rl_effect {
    RL_MAY_READ, /* also any instruction that is not known */
    RL_OVERWRITES,
    /* The rest leave it alone. */
    RL_GOES_ON,
    RL_JUMPS,
    RL_BRANCHES,
    RL_CALLS,
    RL_RETURNS,
};

struct rl_instruction {
    enum rl_effect effect;
    const uint8_t *next;   /* if it goes on or branches */
    const uint8_t *target; /* if it jumps, branches or calls */
};

typedef struct rl_instruction rl_decoder(const uint8_t *code);
rl_decoder rl_decode_x86_64, rl_decode_aarch64;

#endif
