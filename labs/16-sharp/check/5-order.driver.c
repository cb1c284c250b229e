#include "common.h"

int receive_any(const struct node *node, double *part, int count)
{
    RL_STEP();
    return (int)take_message(node, 0, 0, part, count);
}

void send_down(const struct node *node, const double *sum, int count)
{
    RL_STEP();
    send_to_children(node, sum, count);
}

/* The hosts send one by one, and the switch starts only then, so the order is never luck's. */
static void play_round(const struct node *node, const int *order, double *sum)
{
    const int count = rl_int("count");
    ucs_status_ptr_t send = NULL;
    for (int turn = 0; turn < rl_boot_size() - 1; turn++) {
        rl_boot_barrier();
        if (order[turn] == node->self)
            send = start_send(node, node->parent, 0, rl_doubles("data"), count);
        if (node->child_count > 0)
            await_message(node, order[turn], UINT64_MAX);
    }
    if (node->child_count > 0) {
        rl_rig_take_slot(0, count * sizeof(double));
        aggregate_reproducibly(node, count);
        rl_rig_free_slot(0);
    } else {
        wait_for(node->worker, send);
        take_message(node, 0, 0, sum, count);
    }
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG);
    while (rl_next_case()) {
        const struct node node = node_of(&rig);
        const size_t hosts = rig.size - 1, count = rl_int("count");
        for (size_t round = 0; round < rl_count("orders") / hosts; round++)
            play_round(&node, &rl_ints("orders")[round * hosts],
                       &rl_doubles("sums")[round * count]);
    }
    rl_rig_close(&rig);
    return 0;
}
