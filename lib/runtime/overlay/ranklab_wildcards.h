/*
 * Open MPI's wildcards are -1, which is also what (0 - 1) % size gives. Checked code gets another
 * number for them, so that a -1 from there is known to be a mistake. Its calls that take or return
 * a wildcard go to lib/runtime/wildcards, which translates.
 */
#ifndef RANKLAB_OVERLAY_WILDCARDS_H
#define RANKLAB_OVERLAY_WILDCARDS_H

/* It fits in a short, and no slip with ranks or tags is likely to produce it. */
#define RANKLAB_WILDCARD (-30001)

#endif
