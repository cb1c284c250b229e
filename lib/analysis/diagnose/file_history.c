#include "diagnose/file_history.h"

/* Bytes that have all had the same uses. */
struct extent {
    struct rl_range bytes;
    guint count;
    struct rl_file_use **uses; /* each is a GRcBox */
};

/* A key is a range, and two that overlap are equal. */
static int compare_ranges(const void *first, const void *second, void *unused)
{
    (void)unused;
    const struct rl_range *a = first, *b = second;
    if (a->end <= b->start)
        return -1;
    return a->start >= b->end;
}

static void free_extent(void *data)
{
    struct extent *extent = data;
    for (guint i = 0; i < extent->count; i++)
        g_rc_box_release(extent->uses[i]);
    g_free(extent->uses);
    g_free(extent);
}

GTree *rl_file_history_new(void)
{
    return g_tree_new_full(compare_ranges, NULL, free_extent, NULL);
}

static struct extent *insert(GTree *history, struct rl_range bytes)
{
    struct extent *extent = g_new0(struct extent, 1);
    extent->bytes = bytes;
    g_tree_insert(history, extent, extent);
    return extent;
}

/* Returns the part from `at` on. */
static struct extent *cut(GTree *history, struct extent *extent, uint64_t at)
{
    const struct rl_range rest = {at, extent->bytes.end};
    extent->bytes.end = at;
    struct extent *second = insert(history, rest);
    second->count = extent->count;
    second->uses = g_memdup2(extent->uses, extent->count * sizeof(struct rl_file_use *));
    for (guint i = 0; i < extent->count; i++)
        g_rc_box_acquire(extent->uses[i]);
    return second;
}

/* Cuts or adds one, so that it starts where `bytes` do and ends no later. */
static struct extent *first_of(GTree *history, struct rl_range bytes)
{
    GTreeNode *node = g_tree_lower_bound(history, &(struct rl_range){bytes.start, bytes.start + 1});
    struct extent *extent = node != NULL ? g_tree_node_value(node) : NULL;
    if (extent == NULL || extent->bytes.start >= bytes.end)
        return insert(history, bytes);
    if (extent->bytes.start > bytes.start)
        return insert(history, (struct rl_range){bytes.start, extent->bytes.start});
    if (extent->bytes.start < bytes.start)
        extent = cut(history, extent, bytes.start);
    if (extent->bytes.end > bytes.end)
        cut(history, extent, bytes.end);
    return extent;
}

/* Whatever comes after a rank's later use comes after its earlier one too. */
static void keep(struct extent *extent, struct rl_file_use *use)
{
    guint at = 0;
    while (at < extent->count && (extent->uses[at]->rank != use->rank ||
                                  ((extent->uses[at]->flags ^ use->flags) & RL_FILE_WRITES)))
        at++;
    if (at < extent->count)
        g_rc_box_release(extent->uses[at]);
    else
        extent->uses = g_renew(struct rl_file_use *, extent->uses, ++extent->count);
    extent->uses[at] = g_rc_box_acquire(use);
}

void rl_add_file_use(GTree *history, const struct rl_file_use *use, rl_file_use_visitor *visit,
                     void *context)
{
    struct rl_file_use *copy = g_rc_box_new(struct rl_file_use);
    *copy = *use;
    for (struct rl_range left = use->bytes; left.start < left.end;) {
        struct extent *extent = first_of(history, left);
        for (guint i = 0; i < extent->count; i++)
            visit(context, extent->uses[i]);
        keep(extent, copy);
        left.start = extent->bytes.end;
    }
    g_rc_box_release(copy);
}
