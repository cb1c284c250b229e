/* Seeded random numbers (SplitMix64): the same sequence on every machine. */
#ifndef RANKLAB_RANDOM_H
#define RANKLAB_RANDOM_H

#include <stdint.h>

typedef struct rl_random {
    uint64_t state;
} rl_random;

/* Scrambles two values into one, to derive a seed or a hash. */
uint64_t rl_mix(uint64_t first, uint64_t second);

uint64_t rl_random_next(rl_random *random);

/* From low to high, both included. */
int rl_random_int(rl_random *random, int low, int high);

/* From 0 up to, but not including, 1. */
double rl_random_unit(rl_random *random);

#endif
