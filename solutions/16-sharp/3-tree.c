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
    //> begin
    int first = 0, width = hosts; /* of the level whose parents are being found */
    do {
        const int above = first + width;
        for (int i = 0; i < width; i++)
            parent[first + i] = above + i / radix;
        first = above;
        width = (width + radix - 1) / radix;
    } while (width > 1);
    parent[first] = NO_PARENT;
    return first + 1;
    //| /* Your code goes here. */
    //| return 0;
    //> end
}

/* Runs on every switch. In the end each host has the sum of all the hosts' `count` doubles. */
void relay(const struct node *node, int count)
{
    //> begin
    const size_t bytes = count * sizeof(double);
    double *sum = malloc(bytes);
    gather_sum(node, sum, count);
    if (node->parent != NO_PARENT) {
        /* This is the sum of one branch only. To its parent, a switch is just like a host. */
        ucp_ep_h uplink = node->endpoints[node->parent];
        wait_for(node->worker, ucp_tag_send_nbx(uplink, sum, bytes, node->self, NO_OPTIONS));
        void *answer =
            ucp_tag_recv_nbx(node->worker, sum, bytes, node->parent, UINT64_MAX, NO_OPTIONS);
        wait_for(node->worker, answer);
    }
    send_down(node, sum, count);
    free(sum);
    //| /* Your code goes here. */
    //> end
}
