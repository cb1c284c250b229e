/*
 * Which sender each wildcard is to take, as it stands after the number in a long seed. In
 * "0:2.x.1,3:0", rank 0's first takes rank 2, its second is free and its third takes rank 1, and
 * rank 3's first takes rank 0. A wildcard's place in that list is its operation's `sequence`.
 */
#ifndef RL_TRACE_CHOICES_H
#define RL_TRACE_CHOICES_H

#define RL_ENV_CHOICES "RANKLAB_CHOICES"

enum {
    RL_FREE_CHOICE = -1
};

/* Where a rank's list starts, for rl_next_choice. `choices` may be NULL, and so may the result. */
const char *rl_choices_of(const char *choices, int rank);

/* The next sender in a list. At its end `*list` becomes NULL, and all further choices are free. */
int rl_next_choice(const char **list);

#endif
