#include "order/stretches.h"

enum {
    /* With its node in the tree, and what malloc adds to each. */
    STRETCH_BYTES = sizeof(struct rl_stretch) + 96
};

/* A key is a range, and two that overlap are equal. */
static int compare_ranges(const void *first, const void *second)
{
    const struct rl_range *a = first, *b = second;
    if (a->end <= b->start)
        return -1;
    return a->start >= b->end;
}

GTree *rl_stretches_new(void)
{
    return g_tree_new(compare_ranges);
}

struct rl_stretch *rl_first_stretch(GTree *stretches, struct rl_range range)
{
    if (range.start >= range.end)
        return NULL;
    GTreeNode *node =
        g_tree_lower_bound(stretches, &(struct rl_range){range.start, range.start + 1});
    struct rl_stretch *stretch = node != NULL ? g_tree_node_value(node) : NULL;
    return stretch != NULL && stretch->range.start < range.end ? stretch : NULL;
}

void rl_add_to_stretch(rl_order *order, struct rl_stretch *stretch, struct rl_access *access)
{
    stretch->accesses = g_renew(struct rl_access *, stretch->accesses, stretch->count + 1);
    stretch->accesses[stretch->count++] = rl_access_keep(access);
    order->bytes += sizeof(struct rl_access *);
}

void rl_remove_from_stretch(rl_order *order, struct rl_stretch *stretch, uint32_t index)
{
    rl_access_release(order, stretch->accesses[index]);
    memmove(stretch->accesses + index, stretch->accesses + index + 1,
            (--stretch->count - index) * sizeof(struct rl_access *));
    order->bytes -= sizeof(struct rl_access *);
}

void rl_set_overwritten(rl_order *order, struct rl_stretch *stretch, struct rl_access *first,
                        struct rl_access *second)
{
    struct rl_access *const old[] = {stretch->overwritten[0], stretch->overwritten[1]};
    stretch->overwritten[0] = rl_access_keep(first);
    stretch->overwritten[1] = rl_access_keep(second);
    rl_access_release(order, old[0]);
    rl_access_release(order, old[1]);
}

static struct rl_stretch *insert(rl_order *order, GTree *stretches, struct rl_range range)
{
    struct rl_stretch *stretch = g_new0(struct rl_stretch, 1);
    stretch->range = range;
    g_tree_insert(stretches, &stretch->range, stretch);
    order->bytes += STRETCH_BYTES;
    return stretch;
}

static void discard(rl_order *order, GTree *stretches, struct rl_stretch *stretch)
{
    g_tree_remove(stretches, &stretch->range);
    while (stretch->count > 0)
        rl_remove_from_stretch(order, stretch, stretch->count - 1);
    rl_set_overwritten(order, stretch, NULL, NULL);
    g_free(stretch->accesses);
    rl_order_release(order, stretch, STRETCH_BYTES);
}

/* Returns the part from `at` on. */
static struct rl_stretch *cut(rl_order *order, GTree *stretches, struct rl_stretch *stretch,
                              uint64_t at)
{
    const struct rl_range rest = {at, stretch->range.end};
    stretch->range.end = at;
    struct rl_stretch *second = insert(order, stretches, rest);
    for (uint32_t i = 0; i < stretch->count; i++)
        rl_add_to_stretch(order, second, stretch->accesses[i]);
    rl_set_overwritten(order, second, stretch->overwritten[0], stretch->overwritten[1]);
    return second;
}

/* The first stretch in `range`, cut so that it lies inside. */
static struct rl_stretch *first_inside(rl_order *order, GTree *stretches, struct rl_range range)
{
    struct rl_stretch *stretch = rl_first_stretch(stretches, range);
    if (stretch != NULL && stretch->range.start < range.start)
        stretch = cut(order, stretches, stretch, range.start);
    if (stretch != NULL && stretch->range.end > range.end)
        cut(order, stretches, stretch, range.end);
    return stretch;
}

static bool are_alike(const struct rl_stretch *a, const struct rl_stretch *b)
{
    return a->count == b->count && a->overwritten[0] == b->overwritten[0] &&
           a->overwritten[1] == b->overwritten[1] &&
           (a->count == 0 ||
            memcmp(a->accesses, b->accesses, a->count * sizeof(struct rl_access *)) == 0);
}

void rl_edit_stretches(rl_order *order, GTree *stretches, struct rl_range range,
                       rl_stretch_editor *edit, void *context)
{
    struct rl_stretch *before = NULL;
    while (range.start < range.end) {
        struct rl_stretch *stretch = first_inside(order, stretches, range);
        if (stretch == NULL || stretch->range.start > range.start)
            stretch = insert(
                order, stretches,
                (struct rl_range){range.start, stretch != NULL ? stretch->range.start : range.end});
        edit(stretch, context);
        range.start = stretch->range.end;
        if (before != NULL && are_alike(before, stretch)) {
            discard(order, stretches, stretch);
            before->range.end = range.start;
        } else {
            before = stretch;
        }
    }
}

void rl_forget_stretches(rl_order *order, GTree *stretches, struct rl_range range)
{
    for (struct rl_stretch *stretch; (stretch = first_inside(order, stretches, range)) != NULL;)
        discard(order, stretches, stretch);
}
