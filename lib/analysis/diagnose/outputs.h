/* Compares what one rank has printed in two runs. */
#ifndef RL_DIAGNOSE_OUTPUTS_H
#define RL_DIAGNOSE_OUTPUTS_H

#include <glib.h>
#include <stdbool.h>

struct rl_output_difference {
    unsigned line; /* from 1 */
    char *first;   /* NULL where that output has ended */
    char *other;
};

/*
 * Finds the first line that differs. `again` is from a run just like the first, and may be NULL.
 * A word in which those two differ, as a time does, is not compared.
 */
bool rl_outputs_differ(const GString *first, const GString *again, const GString *other,
                       struct rl_output_difference *difference);

#endif
