/*
 * Stage 16.3: a tree of switches. A message's tag is its sender's number.
 *
 * The rule: every link carries one message of `count` doubles up, and one down.
 */
#include "lab.h"

/*
 * Sets parent[p] for every host and switch p, numbered as in the lesson, and returns how many
 * there are of both together. The root's parent is NO_PARENT. `parent` has room enough.
 */
int plan_tree(int hosts, int radix, int parent[])
{
    /* Your code goes here. */
    return 0;
}

/* Runs on every switch. In the end each host has the sum of all the hosts' `count` doubles. */
void relay(const struct node *node, int count)
{
    /* Your code goes here. */
}
