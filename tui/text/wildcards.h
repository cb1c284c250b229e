/* What `ranklab run` says of receives that name no sender, and of --explore. */
#ifndef RL_TEXT_WILDCARDS_H
#define RL_TEXT_WILDCARDS_H

#include "run/explore.h"
#include "text/text.h"

/* By source line. It says nothing unless some receive could have matched another sender. */
void show_wildcards(const struct rl_model *model, bool suggests_exploring);

void show_exploring(const rl_exploration *exploration);

/* `rest` is what follows the seed in a command that repeats a run. */
void show_exploration(const rl_exploration *exploration, const char *rest);

#endif
