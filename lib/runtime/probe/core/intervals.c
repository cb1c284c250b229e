/* A treap in the order of the starts. A node's address breaks ties, and gives its priority. */
#include "probe/core/intervals.h"

#include <ranklab/random.h>
#include <stdbool.h>
#include <stddef.h>

static struct rl_interval_cursor key_of(const struct rl_interval *node)
{
    return (struct rl_interval_cursor){node->range.start, (uintptr_t)node};
}

static bool is_after(const struct rl_interval *node, struct rl_interval_cursor key)
{
    if (node->range.start != key.start)
        return node->range.start > key.start;
    return (uintptr_t)node > key.identity;
}

static bool outranks(const struct rl_interval *a, const struct rl_interval *b)
{
    return rl_mix((uintptr_t)a, 0) > rl_mix((uintptr_t)b, 0);
}

static struct rl_interval *mended(struct rl_interval *node)
{
    node->furthest = node->range.end;
    if (node->left != NULL && node->left->furthest > node->furthest)
        node->furthest = node->left->furthest;
    if (node->right != NULL && node->right->furthest > node->furthest)
        node->furthest = node->right->furthest;
    return node;
}

static void split(struct rl_interval *node, struct rl_interval_cursor key,
                  struct rl_interval **before, struct rl_interval **after)
{
    if (node == NULL) {
        *before = *after = NULL;
    } else if (is_after(node, key)) {
        split(node->left, key, before, &node->left);
        *after = mended(node);
    } else {
        split(node->right, key, &node->right, after);
        *before = mended(node);
    }
}

static struct rl_interval *joined(struct rl_interval *before, struct rl_interval *after)
{
    if (before == NULL || after == NULL)
        return before != NULL ? before : after;
    if (outranks(before, after)) {
        before->right = joined(before->right, after);
        return mended(before);
    }
    after->left = joined(before, after->left);
    return mended(after);
}

void rl_interval_insert(struct rl_interval **set, struct rl_interval *interval)
{
    struct rl_interval *root = *set;
    if (root == NULL || outranks(interval, root)) {
        split(root, key_of(interval), &interval->left, &interval->right);
        *set = mended(interval);
        return;
    }
    rl_interval_insert(is_after(root, key_of(interval)) ? &root->left : &root->right, interval);
    mended(root);
}

void rl_interval_remove(struct rl_interval **set, struct rl_interval *interval)
{
    struct rl_interval *root = *set;
    if (root == interval) {
        *set = joined(root->left, root->right);
        return;
    }
    rl_interval_remove(is_after(root, key_of(interval)) ? &root->left : &root->right, interval);
    mended(root);
}

struct rl_interval *rl_interval_next(struct rl_interval *set, struct rl_range range,
                                     struct rl_interval_cursor *cursor)
{
    for (struct rl_interval *node = set; node != NULL && node->furthest > range.start;
         node = node->right) {
        if (!is_after(node, *cursor))
            continue;
        struct rl_interval *earlier = rl_interval_next(node->left, range, cursor);
        if (earlier != NULL || node->range.start >= range.end)
            return earlier;
        if (node->range.end > range.start) {
            *cursor = key_of(node);
            return node;
        }
    }
    return NULL;
}

static void exclude(struct rl_range *around, uint64_t address, uint64_t edge)
{
    if (edge <= address && edge > around->start)
        around->start = edge;
    if (edge > address && edge < around->end)
        around->end = edge;
}

void rl_interval_narrow(const struct rl_interval *set, uint64_t address, struct rl_range *around)
{
    for (const struct rl_interval *node = set; node != NULL; node = node->left) {
        if (node->furthest <= address) {
            exclude(around, address, node->furthest);
            return;
        }
        exclude(around, address, node->range.start);
        exclude(around, address, node->range.end);
        if (node->range.start <= address)
            rl_interval_narrow(node->right, address, around);
    }
}
