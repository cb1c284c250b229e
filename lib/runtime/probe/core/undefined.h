/*
 * In strict mode, bytes that have no meaning. Reading one is a finding that says why, and writing
 * it ends that. So does any change that no hook has shown, so the memory may be used again.
 *
 * A read of more than a word that takes in other bytes too is only a copy, and passes.
 */
#ifndef RL_PROBE_CORE_UNDEFINED_H
#define RL_PROBE_CORE_UNDEFINED_H

#include "trace/recorder.h"

/*
 * `why` lacks only its site, and its texts must last. The bytes should be ones that no other code
 * would write there by chance, as an unset variable's are.
 */
void rl_mark_undefined(struct rl_range range, const struct rl_report *why);

/* The same, after filling them with such bytes. */
void rl_make_undefined(struct rl_range range, const struct rl_report *why);

void rl_mark_defined(struct rl_range range);

/* Whether each byte is as a checked build leaves a new variable or a new block. */
bool rl_looks_unset(struct rl_range range);

#endif
