#include "common.h"

static bool has_answered;
static double branch_first; /* every host adds at least 1, so the whole sum differs from this */

void gather_sum(const struct node *node, double *sum, int count)
{
    RL_STEP();
    sum_children(node, 0, sum, count);
    branch_first = sum[0];
}

void send_down(const struct node *node, const double *sum, int count)
{
    RL_STEP();
    if (has_answered)
        RL_REFUSE("wrong-traffic", "Send the sum down once, when it is that of all the hosts.",
                  "a switch answers its children a second time");
    if (node->parent != NO_PARENT && sum[0] >= 1 && sum[0] == branch_first)
        RL_REFUSE("wrong-result",
                  "Only the root has the sum of all the hosts. Any other switch must send its own "
                  "sum to its parent, and pass down what the parent answers.",
                  "a switch that is not the root sends down the sum of its own branch");
    has_answered = true;
    send_to_children(node, sum, count);
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG);
    while (rl_next_case()) {
        /* Each process plans a tree of its own. The run itself has the right one for its hosts. */
        *rl_ints("processes") = plan_tree(rl_int("hosts"), rl_int("radix"), rl_ints("plan"));
        const struct node node = node_of(&rig);
        const int count = rl_int("count");
        if (node.child_count == 0) {
            play_host(&node, rl_doubles("data"), count);
        } else {
            rl_rig_take_slot(0, count * sizeof(double));
            has_answered = false;
            relay(&node, count);
            rl_rig_free_slot(0);
        }
    }
    rl_rig_close(&rig);
    return 0;
}
