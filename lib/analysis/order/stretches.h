/* One process's memory, cut into stretches whose bytes have all had the same accesses. */
#ifndef RL_ORDER_STRETCHES_H
#define RL_ORDER_STRETCHES_H

#include "order/accesses.h"

struct rl_stretch {
    struct rl_range range;
    /* Those that a later access may race with, the oldest first. */
    struct rl_access **accesses;
    uint32_t count;
    /* Two writes that race, which matters only if these bytes are read. Else NULL. */
    struct rl_access *overwritten[2];
};

GTree *rl_stretches_new(void);

/* The first stretch that overlaps `range`, or NULL. */
struct rl_stretch *rl_first_stretch(GTree *stretches, struct rl_range range);

#define RL_EACH_STRETCH(name, stretches, whole)                                      \
    for (struct rl_stretch *name = rl_first_stretch(stretches, whole); name != NULL; \
         name = rl_first_stretch(stretches, (struct rl_range){name->range.end, (whole).end}))

typedef void rl_stretch_editor(struct rl_stretch *stretch, void *context);

/* Cuts and adds stretches so that some make up `range`, edits each, and joins those left alike. */
void rl_edit_stretches(rl_order *order, GTree *stretches, struct rl_range range,
                       rl_stretch_editor *edit, void *context);

void rl_forget_stretches(rl_order *order, GTree *stretches, struct rl_range range);

/* For an editor. The first keeps a reference, and the second drops one. */
void rl_add_to_stretch(rl_order *order, struct rl_stretch *stretch, struct rl_access *access);
void rl_remove_from_stretch(rl_order *order, struct rl_stretch *stretch, uint32_t index);
void rl_set_overwritten(rl_order *order, struct rl_stretch *stretch, struct rl_access *first,
                        struct rl_access *second);

#endif
