/* The loops and conditions of a C or C++ file, by which a poll is told from any other read. */
#ifndef RL_RUN_LOOPS_H
#define RL_RUN_LOOPS_H

#include <stdint.h>

struct rl_loops;

struct rl_loops *rl_loops_of(const char *source);
void rl_loops_free(struct rl_loops *loops);

/* The flags of enum rl_site_flag that say where a place stands. Both numbers count from 1. */
uint32_t rl_loops_around(const struct rl_loops *loops, int line, int column);

#endif
